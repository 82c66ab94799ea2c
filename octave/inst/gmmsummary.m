## -*- texinfo -*-
## @deftypefn  {} {} gmmsummary (@var{a})
## @deftypefnx {} {} gmmsummary (@var{fits})
## @deftypefnx {} {} gmmsummary (@var{fits}, @var{groups})
## @deftypefnx {} {} gmmsummary (@var{result})
## @deftypefnx {} {[@var{figures}, @var{components}] =} gmmsummary (@dots{})
## Print or tabulate a Gaussian mixture, or a cell array of @var{fits} by group.
##
## Without outputs, it prints a line of figures for each fit, and for a single one its weights,
## means and standard deviations.  When the chosen candidate does not have the least criterion, it
## says why.  @var{groups} names the fits, as the second output of @code{gmmfit} does.
##
## A @var{result} of @code{gmmcompare}, or the second output of @code{gmmtest}, is printed in words.
##
## Both outputs are structs of columns.  @var{figures} has a row for each fit: @code{group},
## @code{nobs}, @code{k}, @code{covariance}, @code{logLik}, @code{df}, @code{AIC}, @code{BIC},
## @code{entropy}, @code{smallest}, @code{noise}, @code{converged} and @code{collapsed}.
## @code{entropy} is the relative entropy of the classification, which is 1 if every row's component
## is certain.  @code{smallest} is the share of the whole that the smallest component has.  A model
## that was not fitted has NaN for a fit's figures.
##
## @var{components} has a row for each fit, component and variable: @code{group}, @code{component},
## @code{variable}, @code{weight}, @code{mean} and @code{sd}.  For intervals, see @code{gmmconfint}.
##
## @example
## @group
## X = [randn(60, 2); 3 + 2 * randn(40, 2)];
## [fits, groups] = gmmfit (X, 1, "By", repelem (@{"low", "high"@}, [60, 40]));
## gmmsummary (fits, groups)
## @end group
## @end example
## @seealso{gmmfit, gmmclassify, gmmplot}
## @end deftypefn

function [figures, components] = gmmsummary (fits, groups = [], varargin)
  check_usage ("gmmsummary", nargin, 1, 2, "[figures, components] = gmmsummary (fits, groups)");
  if (any (isfield (fits, {"estimates", "comparisons", "null"})) && nargin == 1 && nargout == 0)
    printf ("%s", as_caller ("gmmsummary", "__gmm_report__", fits));
    return;
  elseif (isstruct (fits) && ! isempty (fits))
    fits = num2cell (fits);
  elseif (! iscell (fits) || isempty (fits))
    fits = {fits};
  endif
  groups = group_names (groups, numel (fits));
  [each, parts] = cellfun (@tabulate_fit, fits(:), groups);
  if (nargout > 0)
    [figures, components] = deal (stack (each), stack (parts));
    return;
  endif
  shown = rmfield (stack (each), [{"df", "AIC", "converged", "collapsed"}, ...
                                  {"group"}(isscalar (fits)), {"noise"}(! any ([each.noise]))]);
  print_table (shown);
  for i = 1:numel (fits)
    for remark = remarks (fits{i}, each(i))
      printf ("%s%s\n", merge (isscalar (fits), "", [groups{i}, ": "]), remark{1});
    endfor
  endfor
  if (isscalar (fits))
    printf ("\n");
    print_table (rmfield (parts, "group"));
  endif
endfunction

function groups = group_names (groups, count)
  if (isempty (groups))
    groups = 1:count;
  endif
  if (is_real_array (groups))
    groups = arrayfun (@(label) num2str (label, 15), groups, "UniformOutput", false);
  endif
  if (! iscell (groups) || numel (groups) != count || ! all (cellfun (@is_word, groups(:))))
    error ("gmmkl:argument", "gmmsummary: \"groups\" must be a name for each fit, not %s",
           describe (groups));
  endif
  groups = groups(:);
endfunction

function [row, part] = tabulate_fit (fit, group)
  model = as_caller ("gmmsummary", "__gmm_check__", fit, "a");
  [k, d] = size (model.mu);
  number = @(name) double (field (fit, name, @(x) is_real_array (x) && isscalar (x), NaN));
  word = @(name, absent) field (fit, name, @is_word, absent);
  stored = merge (model.DiagonalSigma, "diagonal", "full");
  family = family_label (word ("ModelName", ""), word ("CovarianceType", stored),
                         number ("SharedCovariance"));
  noise = sum (model.Noise);
  row = struct ("group", {{group}}, "nobs", number ("NumObservations"), "k", k,
                "covariance", {{family}}, "logLik", -number ("NegativeLogLikelihood"),
                "df", number ("NumParameters"), "AIC", number ("AIC"), "BIC", number ("BIC"),
                "entropy", number ("Entropy"),
                "smallest", min (model.ComponentProportion) * (1 - noise), "noise", noise,
                "converged", number ("Converged"), "collapsed", any (model.Collapsed));
  names = model.VariableNames;
  if (isempty (names))
    names = arrayfun (@num2str, 1:d, "UniformOutput", false);
  endif
  component = vec (repmat (1:k, d, 1));
  part = struct ("group", {repmat({group}, k * d, 1)}, "component", component,
                 "variable", {repmat(names(:), k, 1)},
                 "weight", vec (model.ComponentProportion(component)), "mean", vec (model.mu'),
                 "sd", vec (component_sds ("gmmsummary", model, "a")'));
endfunction

function value = field (fit, name, test, absent)
  value = absent;
  if (isfield (fit, name) && ! isempty (fit.(name)))
    value = fit.(name);
    if (! test (value))
      error ("gmmkl:model", "gmmsummary: a fit's \"%s\" cannot be %s", name, describe (value));
    endif
  endif
endfunction

function table = stack (tables)
  for name = fieldnames (tables)'
    table.(name{1}) = vertcat (tables.(name{1}));
  endfor
endfunction

function lines = remarks (fit, row)
  lines = {"Stopped without converging.", "Has collapsed components."};
  lines = lines([row.converged == 0, row.collapsed]);
  if (field (fit, "NumFactors", @(x) is_real_array (x) && isscalar (x), 0) > 0)
    lines{end+1} = sprintf ("Factors in each covariance: %d.", fit.NumFactors);
  endif
  table = field (fit, "Selection", @isstruct, []);
  if (numel (table) > 1)
    found = as_caller ("gmmsummary", "__gmm_candidates__", table,
                       field (fit, "Criterion", @is_word, "BIC"));
    chosen = sprintf ("Chosen by %s among %d candidates.", found.criterion, numel (table));
    lines = [lines, {strtrim([chosen, " ", found.remark])}];
  endif
endfunction

function print_table (table)
  text = "";
  for [values, name] = table
    if (! iscell (values))
      if (all (isnan (values)))
        continue;
      endif
      format = merge (any (strcmp (name, {"logLik", "BIC"})), "%.2f",
                      merge (all (values == fix (values)), "%d", "%.4g"));
      values = arrayfun (@(value) sprintf (format, value), values, "UniformOutput", false);
    endif
    text = [text, repmat(" ", numel (values) + 1, 2), strjust(char ([{name}; values]), "right")];
  endfor
  disp (text);
endfunction

%!shared a, b
%! a = gmm ([0.75, 0.25], [0, 1; 5, 6], cat (3, [4, 1; 1, 9], eye (2)),
%!          "VariableNames", {"u", "v"});
%! b = gmmfit ([1, 0; 3, 0; 1, 4; 3, 4], 1, "Resolution", 0);

%!test
%! [figures, components] = gmmsummary ({a, b}, {"made", "fitted"});
%! assert ([figures.k, figures.smallest, figures.nobs], [2, 0.25, NaN; 1, 1, 4]);
%! assert (figures.logLik(2), -4 * (log (2 * pi) + log (2) + 1), 1e-9);
%! assert (components.group([1, end]), {"made"; "fitted"});
%! assert ([components.mean, components.sd], [0, 1, 5, 6, 2, 2; 2, 3, 1, 1, 1, 2]', 1e-9);
%! gmmkl_test.contains (evalc ("gmmsummary ({a, b}, [7, 8])"), "smallest");

%!test
%! fit = gmmfit ((1:40)' .^ 2, 1:2, "CovarianceType", "full", "Seed", 1);
%! other = find (! [fit.Selection.chosen], 1);
%! [fit.Selection(other).BIC, fit.Selection(other).note] = deal (1, "passed over: a spike");
%! gmmkl_test.contains (evalc ("gmmsummary (fit)"), "BIC, 1.00, but was passed over: a spike.");

%!test gmmkl_test.abuse ("gmmsummary", b, {"one"});
%!test
%! fit = gmmfit (randn (60, 1) + randn (60, 5), 1, "CovarianceType", "factor", "Factors", 1);
%! gmmkl_test.contains (evalc ("gmmsummary (fit)"), "Factors in each covariance: 1.");

%!error <"groups"> gmmsummary ({a, b}, {"one"})
