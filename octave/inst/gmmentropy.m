## -*- texinfo -*-
## @deftypefn  {} {@var{h} =} gmmentropy (@var{model})
## @deftypefnx {} {[@var{h}, @var{info}] =} gmmentropy (@dots{}, @var{name}, @var{value}, @dots{})
## The differential entropy of a Gaussian mixture, in nats.
##
## It is exact for one Gaussian and for components that lie far apart, and comes from quadrature in
## one variable.  Otherwise it samples, as @code{gmmkl} does.  @var{info} has the standard error and
## guaranteed bounds, as for @code{gmmkl}.
##
## @table @asis
## @item @qcode{"Tol"} (default @code{1e-3})
## The standard error at which it stops drawing.  This is in nats, since an entropy's size depends
## on the units.
##
## @item @qcode{"NumDraws"}, @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## [h, info] = gmmentropy (gmm ([0.7, 0.3], [0, 0; 2, 1], eye (2)))
## @end example
## @seealso{gmmmi, gmmkl}
## @end deftypefn

%!assert (gmmentropy (gmm (1, [0, 0], [1, 4])), log (4 * pi * e), 1e-14)

%!test
%! density = @(x) (0.3 * exp (-x .^ 2 / 2) + 1.4 * exp (-2 * (x - 2) .^ 2)) / sqrt (2 * pi);
%! want = quadgk (@(x) -density (x) .* log (density (x)), -12, 12, "RelTol", 1e-11);
%! [h, info] = gmmentropy (gmm ([0.3, 0.7], [0, 2], [1, 0.25]));
%! assert (h, want, 1e-8);
%! assert (info.lower < want && want < info.upper);

%!test gmmkl_test.abuse ("gmmentropy", gmm ([0.5, 0.5], [0, 0; 1, 1], eye (2)), "Seed", 1);
