## Finds the corner where a legend of EXTENT, in shares of the panel, hides nothing once one axis
## is lengthened, and by least. An axis that was GIVEN stays, and then the corner that hides least
## is taken. ASKED may name the corner.

function [corner, limits] = plot_room (panel, extent, limits, given, asked)
  ink = (ink_of (panel) - limits(:, 1)') ./ diff (limits');
  ink = ink(all (abs (ink - 0.5) <= 1.5, 2), :);
  corners = {"northeast", "northwest", "southeast", "southwest"};
  if (! isempty (asked))
    corners = {asked};
  elseif (limits(2, 1) == 0)
    corners = corners(1:2);
  endif
  under = @(share, extent) share > 1 - extent & share <= 1;
  least = Inf;
  for option = corners
    far = [strcmp(option{1}(6:end), "east"), strncmp(option{1}, "north", 5)];
    towards = far .* ink + ! far .* (1 - ink);
    for axis = 1:2
      beside = towards(under (towards(:, 3 - axis), extent(3 - axis)), axis);
      stretch = max ([1; beside / max(0.98 - extent(axis), 0.01)]);
      stretch = merge (given(axis) || stretch > 2.5, 1, stretch);
      cost = stretch + nnz (under (beside / stretch, extent(axis)));
      if (cost < least - 1e-9)
        [least, corner, longer] = deal (cost, option{1}, limits);
        longer(axis, :) += (stretch - 1) * diff (limits(axis, :)) * (far(axis) - [1, 0]);
      endif
    endfor
  endfor
  limits = longer;
endfunction

## The places of all that is drawn, with some along each long stroke.
function ink = ink_of (panel)
  ink = zeros (0, 2);
  for object = findobj (panel, "-property", "xdata", "-not", "tag", "gmmplot corners")'
    [x, y] = deal (get (object, "xdata")(:), get (object, "ydata")(:));
    if (numel (x) != numel (y))
      continue;
    endif
    ink = [ink; x, y];
    stroked = isprop (object, "linestyle") && ! strcmp (get (object, "linestyle"), "none");
    if (numel (x) > 1 && numel (x) <= 200 && (stroked || strcmp (get (object, "type"), "patch")))
      along = @(values) vec (values(1:end-1) + diff (values) * (1:31) / 32);
      ink = [ink; along(x), along(y)];
    endif
  endfor
endfunction
