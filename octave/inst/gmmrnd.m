## -*- texinfo -*-
## @deftypefn  {} {[@var{X}, @var{labels}] =} gmmrnd (@var{a}, @var{n})
## @deftypefnx {} {[@var{X}, @var{labels}] =} @
## gmmrnd (@var{a}, @var{n}, @var{name}, @var{value}, @dots{})
## Draw @var{n} rows from the Gaussian mixture @var{a}, or one if @var{n} is left out.
##
## @var{labels} holds the component that each row came from, or 0 for the noise.
##
## @table @asis
## @item @qcode{"Seed"}
## A whole number.  By default the seed comes from @code{rand}, so @code{rng} governs it.  A given
## seed leaves @code{rand} alone, and gives the same result as in R.
##
## @item @qcode{"Threads"}
## The number of threads, which never changes the result.  By default, all that OpenMP offers.
## @end table
##
## @example
## @group
## [X, labels] = gmmrnd (gmm ([0.7, 0.3], [0, 0; 5, 5], eye (2)), 5)
## @end group
## @end example
## @seealso{gmm, gmmpdf, rng}
## @end deftypefn

%!test
%! a = gmm ([0.7, 0.3], [0, 1; 5, 6], cat (3, [2, 1; 1, 2], eye (2)));
%! [X, labels] = gmmrnd (a, 1e5, "Seed", 1);
%! assert (mean (labels == 1), 0.7, 0.006);
%! assert (mean (X(labels == 2, :)), [5, 6], 0.03);
%! assert (cov (X(labels == 1, :)), [2, 1; 1, 2], 0.05);

%!assert (size (gmmrnd (gmm (1, [0, 0], [1, 1]), 0)), [0, 2])
%!assert (size (gmmrnd (gmm (1, [0, 0], [1, 1]))), [1, 2])
%!error <2.5> gmmrnd (gmm (1, 0, 1), 2.5)
%!error <"n"|too large|limit> gmmrnd (gmm (1, 0, 1), 1e11)
