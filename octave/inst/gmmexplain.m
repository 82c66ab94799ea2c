## -*- texinfo -*-
## @deftypefn  {} {@var{parts} =} gmmexplain (@var{a}, @var{b})
## @deftypefnx {} {@var{parts} =} gmmexplain (@var{a}, @var{b}, @var{name}, @var{value}, @dots{})
## Say where the divergence KL(@var{a} || @var{b}) comes from.
##
## @var{parts} is a struct of columns.  By variable, they are @code{variable}, @code{alone} (the
## divergence of that variable's marginals), @code{given_rest} (what it adds to the divergence of
## all the others), @code{alone_se} and @code{given_rest_se}.  A variable can matter little alone
## and much given the rest.
##
## By component of @var{a}, they are @code{component}, @code{weight}, @code{contribution},
## @code{share}, @code{se} and @code{other_weight}.  Contributions are never negative, and sum to
## the divergence.  A component contributes where the models disagree in its region, whichever has
## more mass there.  @code{other_weight} is the mass that @var{b} has in that region.
##
## The field @code{note} says that the errors concern the two models only.  To learn whether two
## samples differ in a variable or a component by more than chance, use @code{gmmcompare}.
##
## @table @asis
## @item @qcode{"By"} (default @qcode{"variable"})
## @qcode{"variable"} or @qcode{"component"}.
##
## @item @qcode{"Tol"} (default @code{1e-3})
## The relative standard error at which @qcode{"auto"} stops drawing.
##
## @item @qcode{"NumDraws"}
## The cap on the draws for each divergence, by default 100 million.
##
## @item @qcode{"Seed"}, @qcode{"Threads"}, @qcode{"Progress"}
## As for @code{gmmkl}.
## @end table
##
## @example
## @group
## a = gmm (1, [0, 0], [1, 0.8; 0.8, 1], "VariableNames", @{"x", "y"@});
## b = gmm (1, [1, 0], eye (2));
## parts = gmmexplain (a, b)
## @end group
## @end example
## @seealso{gmmkl, gmmmarginal}
## @end deftypefn

%!test
%! a = gmm (1, [0, 0], [1, 0.6; 0.6, 1], "VariableNames", {"x", "y"});
%! parts = gmmexplain (a, gmm (1, [2, 0], eye (2)));
%! assert (parts.variable, {"x"; "y"});
%! assert ([parts.alone, parts.given_rest], [2; 0] + [0, -log(0.8)], 1e-12);

%!test
%! a = gmm ([0.7, 0.3], [0, 100], [1, 1]);
%! parts = gmmexplain (a, gmm ([0.3, 0.7], [0, 100], [1, 1]), "By", "component");
%! assert (parts.contribution, [0.7; -0.3] * log (7 / 3) + [-0.4; 0.4], 1e-6);
%! assert (parts.other_weight, [0.3; 0.7], 1e-12);
%! gmmkl_test.contains (parts.note, "gmmcompare");

%!error <"By"> gmmexplain (gmm (1, 0, 1), gmm (1, 0, 1), "By", "row")
