## Reads the name-value PAIRS: the settings of every picture, and the options NAMES of this one.
## What was not given is empty.

function options = plot_options (pairs, varargin)
  rules = setting_rules ();
  known = [varargin, rules(:, 1)'];
  options = cell2struct (cell (size (known)), known, 2);
  for i = 1:2:numel (pairs)
    name = pairs{i};
    if (! is_word (name))
      error ("gmmkl:argument", "gmmplot: expected an option's name, not %s", describe (name));
    elseif (! any (strcmpi (name, known)))
      error ("gmmkl:argument", "gmmplot: unknown option \"%s\"; the options here are %s", name,
             strjoin (known, ", "));
    elseif (i == numel (pairs))
      error ("gmmkl:argument", "gmmplot: option \"%s\" has no value", name);
    endif
    value = pairs{i+1};
    options.(known{strcmpi(name, known)}) = merge (isnumeric (value) && isempty (value), [], value);
  endfor
  for rule = rules'
    value = options.(rule{1});
    if (! (isnumeric (value) && isempty (value)) && ! rule{3} (value))
      error ("gmmkl:argument", "gmmplot: \"%s\" must be %s, not %s", rule{1:2}, describe (value));
    endif
  endfor
endfunction

function rules = setting_rules ()
  numbers = @(x) is_real_array (x) && isfloat (x) && ismatrix (x) && all (isfinite (x(:)));
  words = @(x) is_word (x) || (iscell (x) && ! isempty (x) && all (cellfun (@is_word, x(:))));
  among = @(choices) @(x) words (x) && all (ismember (cellstr (x), choices));
  colours = @(x) ! isempty (plot_colours (x));
  factor = @(x) numbers (x) && isscalar (x) && x > 0 && x <= 100;
  limits = @(x) numbers (x) && columns (x) == 2 && all (x(:, 1) < x(:, 2));
  corners = {"northeast", "northwest", "southeast", "southwest", "off"};
  corner = @(x) is_word (x) && any (strcmp (x, corners));
  panel = @(x) numbers (x) && isscalar (x) && isaxes (x);
  rules = {"Colors",     "rows of red, green and blue from 0 to 1, or names such as \"r\"", colours
           "LineStyles", "line styles such as \"--\"", among({"-", "--", ":", "-.", "none"})
           "Markers",    "markers such as \"o\"", among([num2cell(".o+*xsd^v><ph"), {"none"}])
           "LineWidth",  "a factor from 0 to 100", factor
           "MarkerSize", "a factor from 0 to 100", factor
           "Legend",     ["one of ", strjoin(corners, ", ")], corner
           "Title",      "a string", @is_word
           "Subtitle",   "a string", @is_word
           "XLim",       "rows of two increasing numbers", limits
           "YLim",       "rows of two increasing numbers", limits
           "XLabel",     "a string, or one for each variable", words
           "YLabel",     "a string, or one for each variable", words
           "Parent",     "a handle of axes", panel};
endfunction
