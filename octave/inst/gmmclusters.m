## -*- texinfo -*-
## @deftypefn  {} {@var{models} =} gmmclusters (@var{X})
## @deftypefnx {} {@var{models} =} gmmclusters (@var{X}, @var{k})
## @deftypefnx {} {@var{models} =} gmmclusters (@dots{}, @var{name}, @var{value}, @dots{})
## Find clusters of any shape in the rows of @var{X}, each a Gaussian mixture.
##
## A component is not a cluster: a skewed, curved or heavy-tailed cluster takes several.  This fits
## as many components as BIC wants, and joins neighbours unless the rows show a valley between them.
## With @var{k}, the number of clusters, their overlap decides what the valleys leave open.
## Clusters that cross each other, or that share one broad background, are not told apart.
##
## @var{models} is a cell array with a model for each cluster, whose @code{NumObservations} is its
## size.  @code{gmmclassify} gives each row's cluster, and @code{gmmplot} draws them.
##
## NaN marks a missing value.  The options are those of @code{gmmfit} for the components, such as
## @qcode{"Weights"}, @qcode{"Noise"} or @qcode{"Seed"}.  Here @qcode{"Prior"} is at most 1 by
## default, and @qcode{"CovarianceType"} is diagonal, factor or full.
##
## @example
## @group
## X = exp (0.6 * randn (600, 2)) + 7 * ((1:600)' > 300);
## models = gmmclusters (X);
## sizes = accumarray (gmmclassify (models, X), 1)
## @end group
## @end example
## @seealso{gmmfit, gmmclassify, gmmplot, gmmdist}
## @end deftypefn

%!shared X, z
%! z = 1 + ((1:400)' > 150);
%! X = exp (0.6 * gmmrnd (gmm (1, [0, 0], eye (2)), 400, "Seed", 1)) + 7 * z;

%!test
%! models = gmmclusters (X, "Seed", 1);
%! assert (cellfun (@(a) a.NumObservations, models(:)), [150; 250], 5);
%! assert (all (cellfun (@(a) a.NumComponents, models) > 1));
%! assert (mean (gmmclassify (models, X) == z) > 0.97);

%!assert (numel (gmmclusters (X, 3, "Seed", 1)), 3)
%!test gmmkl_test.abuse ("gmmclusters", X(1:20:end, :), 2, "Seed", 1);

%!error <one number of clusters> gmmclusters (X, 1:3)
%!error <take no "Labels"> gmmclusters (X, "Labels", z)
