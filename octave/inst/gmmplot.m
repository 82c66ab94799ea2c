## -*- texinfo -*-
## @deftypefn  {} {} gmmplot (@var{a})
## @deftypefnx {} {} gmmplot (@var{a}, @var{b})
## @deftypefnx {} {} gmmplot (@var{a}, @var{data})
## @deftypefnx {} {} gmmplot (@var{fits})
## @deftypefnx {} {} gmmplot (@var{r})
## @deftypefnx {} {} gmmplot (@var{stats})
## @deftypefnx {} {} gmmplot (@var{a}.Selection)
## @deftypefnx {} {} gmmplot (@var{ax}, @dots{})
## @deftypefnx {} {} gmmplot (@dots{}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {@var{h} =} gmmplot (@dots{})
## Draw one Gaussian mixture, two, or a cell or struct array of @var{fits}; the result @var{r} of
## @code{gmmcompare}; or the @var{stats} of @code{gmmtest}.  @var{h} holds the axes.
##
## One variable gives densities, two give outlines, and more give a panel for each pair.  One model
## is shown by an ellipse for each component.  Several are shown by contours of highest density,
## which enclose the smallest regions that hold 50% and 90% of each model.
##
## A comparison's summary shows the divergence of all variables and of each, with intervals; the two
## samples along the fitted log ratio, which is the view that separates them best; and the few
## variables that differ most.  Many groups are shown by each one's divergence from the reference,
## in the colour of the variable that moved most.
##
## @table @asis
## @item @qcode{"Data"}
## Rows to draw beneath, as a histogram or as up to 5,000 points.  The columns are the variables of
## the first model.  For several models, it may be a cell array with the rows of each.
##
## @item @qcode{"Weights"}
## A weight for each of those rows.  Histograms and the points' areas follow them.
##
## @item @qcode{"By"}
## For @var{fits}, the group of each row of @qcode{"Data"}, as @code{gmmfit} was given it.
##
## @item @qcode{"Variables"}
## The numbers or names of up to 12 to draw.  By default the first 6, or in a comparison the 4 that
## differ most.
##
## @item @qcode{"Names"}
## What the legend calls the models, the samples or, in profiles, the components.
##
## @item @qcode{"Mass"}
## The shares that the outlines hold: 0.95 for ellipses and @code{[0.5, 0.9]} for contours.
##
## @item @qcode{"What"}
## @qcode{"model"}, the default, or @qcode{"ellipses"} or @qcode{"contours"} to choose the outlines.
##
## For a comparison, @qcode{"summary"} or @qcode{"contours"}.  The default is the summary, unless
## @qcode{"Variables"} are given and are all numeric, or @qcode{"Mass"} or @qcode{"XLim"} is given.
##
## @qcode{"selection"} draws the criterion of each candidate that a fit compared, as giving its
## @code{Selection} does.  @qcode{"Criterion"} is then @qcode{"BIC"}, @qcode{"AIC"} or
## @qcode{"ICL"}.
##
## @qcode{"profiles"} draws each component's means across all variables, in standard deviations
## from the mixture's mean unless @qcode{"Standardise"} is false.  If @qcode{"Data"} holds the rows
## that were fitted, it adds intervals, with @qcode{"Level"}, @qcode{"Weights"},
## @qcode{"WeightType"} and @qcode{"Fit"} as for @code{gmmconfint}.
## @end table
##
## Every picture takes these settings.  The default colours are safe for colour blindness.
##
## @table @asis
## @item @qcode{"Colors"}, @qcode{"LineStyles"}, @qcode{"Markers"}
## One for each model, component or family.  Colours are rows of red, green and blue, letters as in
## @qcode{"rb"}, or a cell array of names and codes such as @qcode{"red"} and @qcode{"#0072B2"}.
##
## @item @qcode{"LineWidth"}, @qcode{"MarkerSize"}
## Factors on the widths of lines and on the sizes of points.
##
## @item @qcode{"Legend"}
## @qcode{"off"}, or a corner such as @qcode{"northwest"}.
##
## @item @qcode{"Title"}, @qcode{"Subtitle"}
## A title, and the line of results beneath it.
##
## @item @qcode{"XLim"}, @qcode{"YLim"}, @qcode{"XLabel"}, @qcode{"YLabel"}
## The ends of an axis, and its label.  There may be one for each variable or panel.
##
## @item @qcode{"Parent"}
## The axes to draw in, which may also come first, as @var{ax}.  Under @code{hold on}, a picture of
## one panel is added to what is there.
## @end table
##
## @example
## @group
## X = gmmrnd (gmm ([0.6, 0.4], [0, 0; 5, 3], eye (2)), 300);
## a = gmmfit (X, 2, "VariableNames", @{"height", "width"@});
## gmmplot (a, "Data", X);
## @end group
## @end example
## @seealso{gmmfit, gmmcompare, gmmtest}
## @end deftypefn

function h = gmmplot (a, varargin)
  check_usage ("gmmplot", nargin, 1, Inf, "h = gmmplot (a, b, \"Data\", X)");
  if (nargin > 1 && is_real_array (a) && isscalar (a) && isaxes (a))
    [a, varargin] = deal (varargin{1}, [varargin(2:end), {"Parent", a}]);
  endif
  if (isfield (a, "chosen"))
    options = plot_options (varargin, "Criterion");
    picture = plot_picture ("__gmm_draw_selection__", a, options.Criterion);
  elseif (isfield (a, "estimates"))
    options = plot_options (varargin, "What", "Variables", "Names", "Mass");
    what = kind_asked (varargin, {"", "summary", "contours"});
    picture = plot_picture ("__gmm_draw_result__", a, "What", what, scene (options){:});
  elseif (isfield (a, "comparisons"))
    options = plot_options (varargin);
    picture = plot_picture ("__gmm_draw_result__", a);
  elseif (isfield (a, "null"))
    options = plot_options (varargin);
    picture = plot_picture ("__gmm_draw_result__", a, "What", "test");
  else
    [picture, options] = of_models (a, varargin);
  endif
  panels = plot_draw (picture, options);
  if (nargout > 0)
    h = panels;
  endif
endfunction

function [picture, options] = of_models (a, pairs)
  [models, labels] = deal ({a}, {"a"});
  if (isstruct (a) && numel (a) > 1)
    a = num2cell (a);
  endif
  if (iscell (a) && ! isempty (a))
    models = a(:)';
    labels = arrayfun (@(i) sprintf ("fits{%d}", i), 1:numel (a), "UniformOutput", false);
  endif
  if (! isempty (pairs) && (isnumeric (pairs{1}) || is_table (pairs{1})))
    pairs = [{"Data"}, pairs];
  elseif (! isempty (pairs) && ! ischar (pairs{1}) && ! iscell (a))
    [models{2}, labels{2}] = deal (pairs{1}, "b");
    pairs = [{"Names", labels}, pairs(2:end)];
  endif
  kinds = {"model", "ellipses", "contours", "selection", "profiles"}(1:3 + 2 * isscalar (models));
  what = kind_asked (pairs, kinds);
  switch (what)
    case "selection"
      options = plot_options (pairs, "What", "Criterion");
      if (! isscalar (models{1}) || ! all (isfield (models{1}, {"Selection", "Criterion"}))
          || isempty (models{1}.Selection))
        error ("gmmkl:model", "gmmplot: \"a\" must be a fit with its table of candidates");
      endif
      criterion = merge (isempty (options.Criterion), models{1}.Criterion, options.Criterion);
      picture = plot_picture ("__gmm_draw_selection__", models{1}.Selection, criterion);
    case "profiles"
      options = plot_options (pairs, "What", "Data", "Variables", "Names", "Standardise", "Level",
                              "Weights", "WeightType", "Fit");
      picture = of_profiles (models{1}, options);
    otherwise
      options = by_group (plot_options (pairs, "What", "Data", "By", "Variables", "Names", "Mass",
                                        "Weights"), numel (models));
      picture = of_outlines (models, labels, what, options);
  endswitch
endfunction

## The first of KINDS is the default.
function what = kind_asked (pairs, kinds)
  is_what = @(name) is_word (name) && strcmpi (name, "What");
  at = 2 * find (cellfun (is_what, pairs(1:2:end-1)), 1, "last");
  what = [pairs(at), kinds]{1};
  if (! is_word (what) || ! any (strcmpi (what, kinds)))
    error ("gmmkl:argument", "gmmplot: \"What\" must be one of %s, not %s",
           strjoin (kinds(! cellfun ("isempty", kinds)), ", "), describe (what));
  endif
  what = lower (what);
endfunction

function pairs = scene (options)
  pairs = {"Names", options.Names, "Variables", options.Variables, "Mass", options.Mass, ...
           "XLim", options.XLim'};
endfunction

function picture = of_outlines (models, labels, what, options)
  picture = plot_picture ("__gmm_draw__", models, "Called", labels, "What", what,
                          "Data", options.Data, "Weights", options.Weights, scene (options){:});
  d = __gmm_check__ (models{1}, "a").NumVariables;
  shown = max ([picture.panels.across, picture.panels.up]);
  if (isempty (options.Variables) && d > shown)
    warning ("gmmkl:plot",
             "gmmplot: only the first %d of %d variables are drawn; choose with \"Variables\"",
             shown, d);
  endif
endfunction

function picture = of_profiles (a, options)
  pairs = {"Level", "Weights", "WeightType", "Fit"};
  pairs(2, :) = cellfun (@(name) options.(name), pairs, "UniformOutput", false);
  pairs = pairs(:, ! cellfun ("isempty", pairs(2, :)));
  limits = {[], []};
  if (! isempty (options.Data))
    table = as_caller ("gmmplot", "gmmconfint", a, options.Data, pairs{:});
    means = strcmp (table.parameter, "mean");
    limits = {table.lower(means), table.upper(means)};
  elseif (! isempty (pairs))
    error ("gmmkl:argument", "gmmplot: \"%s\" has no use without \"Data\"", pairs{1});
  endif
  picture = plot_picture ("__gmm_draw_profiles__", a, "Variables", options.Variables,
                          "Names", options.Names, "Standardise", options.Standardise,
                          "Lower", limits{1}, "Upper", limits{2}, "Level", options.Level);
endfunction

function yes = is_table (X)
  yes = ((isstruct (X) && isscalar (X) && ! isfield (X, "ComponentProportion"))
         || (iscell (X) && ! isempty (X) && any (cellfun (@ischar, X(1, :)))));
endfunction

## A table's columns, as a cell array with a row of names, and the labels that BY gives or names.
function [table, by] = unpack (table, by)
  [parts, names, fault] = __gmm_table__ (table);
  if (! isempty (fault))
    error ("gmmkl:data", "gmmplot: \"Data\" must be a matrix of numbers or a table, not %s", fault);
  endif
  if ((is_word (by{1}) || iscellstr (by{1})) && all (ismember (by{1}, names)))
    by = parts(nthargout (2, @ismember, by{1}, names));
  endif
  plain = ! cellfun (@iscell, parts);
  parts(plain) = cellfun (@(part) num2cell (part(:)), parts(plain), "UniformOutput", false);
  table = [names(:)'; horzcat(parts{:})];
endfunction

## Divides the rows among the COUNT models, and names those after the groups.
function options = by_group (options, count)
  [X, by, header] = deal (options.Data, {options.By}, []);
  if (isempty (options.By))
    options.Data = merge (is_table (X), {X}, X);
    return;
  elseif (is_table (X))
    [X, by] = unpack (X, by);
    [header, X] = deal (X(1, :), X(2:end, :));
  endif
  [membership, names] = __gmm_groups__ ("By", 1, by{:});
  if (is_real_array (X) && isvector (X) && numel (membership) > 1)
    X = X(:);
  endif
  if (! (is_real_array (X) || iscell (header)) || rows (X) != numel (membership)
      || numel (names) != count)
    error ("gmmkl:argument", "gmmplot: \"By\" must put each row of \"Data\" in one of %d groups",
           count);
  endif
  if (isnumeric (options.Weights) && numel (options.Weights) == rows (X))
    options.Weights = options.Weights(nthargout (2, @sort, membership));
  endif
  options.Data = arrayfun (@(group) [header; X(membership == group, :)], 1:count,
                           "UniformOutput", false);
  options.Names = merge (isempty (options.Names), names, options.Names);
endfunction

%!shared a
%! a = gmm (1, [0, 0], eye (2));
%!error <"Colour"> gmmplot (a, "Colour", "red")
%!error <"Colors" must be rows> gmmplot (a, "Colors", [255, 0, 0])
%!error <"Data" has 3> gmmplot (a, "Data", ones (5, 3))
%!error <"Data" has 3> gmmplot (a, ones (5, 3))
%!error <"Names"> gmmplot (a, a, "Names", {"one"})
%!error <unknown option "Mass"> gmmplot (a, "What", "profiles", "Mass", 0.5)
%!error <"By"> gmmplot ({a, a}, ones (3, 2), "By", 1:3)
%!error <one of 2 groups> gmmplot ([a, a], ones (3, 2), "By", 1:3)
%!error <"a" has 2 .* "b" has 1> gmmplot (a, gmm (1, 0, 1))
%!error id=gmmkl:mismatch gmmplot (a, gmm (1, 0, 1))
