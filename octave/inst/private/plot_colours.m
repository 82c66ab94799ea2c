## A row of red, green and blue for each of the COLOURS, or [] if they are none. They may be such
## rows, letters as in "rb", or names and codes as in {"red", "#0072B2"}.

function rgb = plot_colours (colours)
  names = {"r", "g", "b", "c", "m", "y", "k", "w"
           "red", "green", "blue", "cyan", "magenta", "yellow", "black", "white"};
  values = [eye(3); 1 - eye(3); 0, 0, 0; 1, 1, 1];
  rgb = [];
  if (is_real_array (colours))
    if (isfloat (colours) && ismatrix (colours) && columns (colours) == 3
        && all (colours(:) >= 0 & colours(:) <= 1))
      rgb = double (colours);
    endif
  elseif (iscell (colours))
    each = cellfun (@plot_colours, colours(:), "UniformOutput", false);
    if (! any (cellfun ("isempty", each)))
      rgb = vertcat (each{:});
    endif
  elseif (! is_word (colours))
    return;
  elseif (any (strcmpi (colours, names(:))))
    rgb = values(any (strcmpi (colours, names)), :);
  elseif (numel (colours) == 7 && colours(1) == "#" && all (isxdigit (colours(2:end))))
    rgb = sscanf (colours(2:end), "%2x")' / 255;
  elseif (numel (colours) > 1)
    rgb = plot_colours (num2cell (colours));
  endif
endfunction
