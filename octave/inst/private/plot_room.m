## The corner for a legend of EXTENT, in shares of the panel, and the LIMITS that make room for it
## among all that the panel holds. An axis that was GIVEN stays. ASKED may name the corner.

function [corner, limits] = plot_room (panel, extent, limits, given, asked)
  ink = zeros (0, 2);
  for object = findobj (panel, "-property", "xdata", "-not", "tag", "gmmplot corners")'
    [x, y] = deal (double (get (object, "xdata")(:)), double (get (object, "ydata")(:)));
    joined = strcmp (get (object, "type"), "patch") ...
             || (isprop (object, "linestyle") && ! strcmp (get (object, "linestyle"), "none"));
    if (numel (x) == numel (y))
      ink = [ink; kron([x, y], merge (joined, 1, [1; NaN])); NaN, NaN];
    endif
  endfor
  corners = {"northeast", "northwest", "southeast", "southwest"};  # in the core's order
  asked = [find(strcmp (asked, corners)), 0](1);
  room = __gmm_place_legend__ ([NaN, NaN; ink], [limits'(:); given(:); extent(:); asked]);
  [corner, limits] = deal (corners{room.corner}, reshape (room.limits, 2, 2)');
endfunction
