## -*- texinfo -*-
## @deftypefn  {} {@var{b} =} gmmadapt (@var{a}, @var{X})
## @deftypefnx {} {@var{b} =} gmmadapt (@var{a}, @var{X}, @var{relevance})
## @deftypefnx {} {@var{b} =} gmmadapt (@dots{}, @var{name}, @var{value}, @dots{})
## @deftypefnx {} {[@var{models}, @var{groups}] =} gmmadapt (@dots{}, "By", @var{labels})
## Adapt the Gaussian mixture @var{a} to the few rows of @var{X}.
##
## Each component moves towards the rows that it holds, as speaker recognition adapts a background
## model to one speaker.  One that holds @var{n} rows moves the share
## @code{@var{n} / (@var{n} + @var{relevance})} of the way.  The components keep their order, any
## noise stays as it is, and NaN marks a missing value.
##
## @table @asis
## @item @qcode{"Relevance"} (default @code{16})
## How many rows the model is worth in each component.
##
## @item @qcode{"Memory"}
## How many rows the whole model is worth, in place of @qcode{"Relevance"}.  These are pooled with
## the new ones, so a call on each new row or batch follows a stream.  Everything then moves, the
## share of noise too, unless @qcode{"Update"} is given.
##
## @item @qcode{"Update"} (default @qcode{"means"})
## What moves: @qcode{"means"}, @qcode{"weights"}, @qcode{"covariances"}, or a cell array of
## them.  Each covariance moves on its own, whatever family the model was fitted in.
##
## @item @qcode{"By"}
## A label for each row.  The result is a cell array with a model for each of the sorted labels
## @var{groups}.
##
## @item @qcode{"Weights"}, @qcode{"WeightType"}, @qcode{"VariableNames"}, @qcode{"Threads"}
## As in @code{gmmfit}.
## @end table
##
## @example
## @group
## background = gmm ([0.5, 0.5], [0, 5], [1, 1]);
## speaker = gmmadapt (background, [0.8; 1.1; 5.9; 6.2], 2);
## speaker.mu
## @end group
## @end example
## @seealso{gmmfit, gmmkl, gmmlogpdf}
## @end deftypefn

%!shared a, X
%! a = gmm ([0.25, 0.75], [0, 100], [1, 4]);
%! X = [1; 3; 2; 104];

%!test
%! b = gmmadapt (a, X, 1);
%! assert (b.mu, [1.5; 102], 1e-12);
%! assert ({b.ComponentProportion, b.Sigma, b.NumObservations}, {a.ComponentProportion, a.Sigma, 4});

%!test
%! b = gmmadapt (a, X, "Relevance", 1, "Update", {"weights", "means", "covariances"});
%! assert (b.ComponentProportion, [5, 4] / 9, 1e-12);
%! assert (b.Sigma(:), [15 / 4 - 1.5^2; 6], 1e-12);

%!test
%! [models, groups] = gmmadapt (a, X, "By", {"v", "u", "v", "u"});
%! assert (groups, {"u"; "v"});
%! assert (models{2}, gmmadapt (a, X([1, 3])));

%!test
%! b = gmmadapt (a, X, "Memory", 100);
%! assert (b.ComponentProportion, [28, 76] / 104, 1e-12);
%! assert ([b.mu(1), b.Sigma(1)], [6 / 28, 39 / 28 - (6 / 28)^2], 1e-12);

%!assert (gmmadapt (a, X, "Weights", [2, 1, 1, 1], "WeightType", "counts").mu,
%!        gmmadapt (a, [1; X]).mu, 1e-12)
%!test gmmkl_test.abuse ("gmmadapt", a, X, 2, "By", [1, 1, 2, 2], "Update", "weights");

%!error <"Relevance" must be above 0> gmmadapt (a, X, 0, "Update", "covariances")
%!error <give one> gmmadapt (a, X, 4, "Memory", 100)
%!error <"WeightType"> gmmadapt (a, X, "Weights", [2, 1, 1, 1])
%!error <needs the option "By"> [b, groups] = gmmadapt (a, X)
