## -*- texinfo -*-
## @deftypefn  {} {@var{s} =} gmmsim (@var{a}, @var{b})
## @deftypefnx {} {@var{s} =} gmmsim (@var{a}, @var{b}, @var{method})
## @deftypefnx {} {[@var{s}, @var{info}] =} gmmsim (@dots{}, @var{name}, @var{value}, @dots{})
## The similarity 1 / (1 + KL(@var{a} || @var{b})) of two Gaussian mixtures, from 0 to 1.
##
## A negative estimate of the divergence counts as 0.  The methods, the options and their defaults
## are those of @code{gmmkl}.  The standard error and the bounds in @var{info} are on the scale of
## the similarity.
##
## @example
## @group
## s = gmmsim (gmm (1, 0, 1), gmm ([0.5, 0.5], [-1, 1], [1, 1]))
## @end group
## @end example
## @seealso{gmmkl, gmmdiv}
## @end deftypefn

%!assert (gmmsim (gmm (1, 0, 1), gmm (1, 2, 1)), 1 / 3, 1e-14)
%!assert (gmmsim (gmm (1, 0, 1), gmm (1, 0, 1), "va"), 1)
