## -*- texinfo -*-
## @deftypefn  {} {} gmmplot (@var{a})
## @deftypefnx {} {} gmmplot (@var{a}, @var{b})
## @deftypefnx {} {} gmmplot (@var{a}, @var{data})
## @deftypefnx {} {} gmmplot (@dots{}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {} gmmplot (@var{a}.Selection)
## @deftypefnx {} {} gmmplot (@var{stats})
## @deftypefnx {} {@var{h} =} gmmplot (@dots{})
## Draw a Gaussian mixture, or two on top of each other.
##
## One variable gives the density, two give an ellipse that holds 95% of each component, and more
## give a panel for each pair.  A heavier ellipse has a larger weight.  @var{h} holds the axes.
##
## @table @asis
## @item @qcode{"Data"}
## Rows to draw beneath, as a histogram or as points, of which at most 5,000 are shown.  The columns
## are the variables of @var{a}.  For two models, it may be a cell array with the rows of each.
##
## @item @qcode{"Variables"}
## The numbers or names of those to draw.  By default, all of them, or the first 6 with a warning.
##
## @item @qcode{"Names"}
## What the legend calls the models.  For two, the default is @qcode{"a"} and @qcode{"b"}.
## @end table
##
## Given a fit's @code{Selection}, it draws each candidate's criterion against its number of
## components.  The option @qcode{"Criterion"} is then @qcode{"BIC"}, the default, @qcode{"AIC"} or
## @qcode{"ICL"}.  Given the @var{stats} of @code{gmmtest}, it draws the null distribution.
##
## @example
## @group
## X = gmmrnd (gmm ([0.6, 0.4], [0, 0; 5, 3], eye (2)), 300);
## a = gmmfit (X, 2, "VariableNames", @{"height", "width"@});
## gmmplot (a, "Data", X);
## @end group
## @end example
## @seealso{gmmfit, gmmtest}
## @end deftypefn

function h = gmmplot (a, varargin)
  check_usage ("gmmplot", nargin, 1, Inf, "h = gmmplot (a, b, \"Data\", X)");
  if (isfield (a, "chosen"))
    panels = plot_selection (a, plot_options (varargin, struct ("Criterion", "BIC")).Criterion);
  elseif (isfield (a, "null"))
    check_usage ("gmmplot", nargin, 1, 1, "h = gmmplot (stats)");
    panels = plot_null (a);
  else
    panels = plot_models (plot_scene (a, varargin{:}));
  endif
  if (nargout > 0)
    h = panels;
  endif
endfunction

%!shared a
%! a = gmm (1, [0, 0], eye (2));
%!error <"Colour"> gmmplot (a, "Colour", "red")
%!error <"Data" must have 2 columns> gmmplot (a, "Data", ones (5, 3))
%!error <"Data" must have 2 columns> gmmplot (a, ones (5, 3))
%!error <"Names"> gmmplot (a, a, "Names", {"one"})
%!error id=gmmkl:mismatch gmmplot (a, gmm (1, 0, 1))
