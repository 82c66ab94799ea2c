## Whatever a public function is given, it returns or raises one of the package's errors.

%!shared X, a, one
%! X = gmmkl_test.clusters ([12, 12], [0, 0; 9, 9], [1, 1]);
%! a = gmmfit (X, 2, "VariableNames", {"x", "y"}, "Seed", 1);
%! one = gmmmarginal (a, 1);

%!test gmmkl_test.abuse ("gmm", [0.5, 0.5], [0, 0; 1, 1], eye (2), "VariableNames", {"x", "y"});
%!test gmmkl_test.abuse ("gmmfit", X, 2, "By", ones (24, 1), "VariableNames", {"x", "y"});
%!test gmmkl_test.abuse ("gmmfit", gmmchunks (1:2, @(key) X), 1, "Options", struct ("MaxIter", 5));
%!test gmmkl_test.abuse ("gmmkl", a, a, "mc", 10, "Seed", 1);
%!test gmmkl_test.abuse ("gmmsim", a, a, "va");
%!test gmmkl_test.abuse ("gmmdiv", a, a, "js", "auto", "Tol", 0.1);
%!test gmmkl_test.abuse ("gmmdist", {a, a}, "kl", "va", "Against", {a});
%!test gmmkl_test.abuse ("gmmtest", X, X, 1, "Fit", {"MaxIter", 9}, "NumPermutations", 2);
%!test gmmkl_test.abuse ("gmmexplain", a, a, "By", "component");
%!test gmmkl_test.abuse ("gmmpdf", a, X, "VariableNames", {"x", "y"});
%!test gmmkl_test.abuse ("gmmlogpdf", a, X);
%!test gmmkl_test.abuse ("gmmposterior", a, X, "Threads", 1);
%!test gmmkl_test.abuse ("gmmrnd", a, 3, "Seed", 1);
%!test gmmkl_test.abuse ("gmmcdf", one, 1, "upper");
%!test gmmkl_test.abuse ("gmminv", one, 0.5, "upper");
%!test gmmkl_test.abuse ("gmmmarginal", a, 1);
%!test gmmkl_test.abuse ("gmmconditional", a, 1, 0);
%!test gmmkl_test.abuse ("gmmreduce", a, 1);
%!test gmmkl_test.abuse ("gmmchunks", 1:2, @ones);
%!error id=gmmkl:argument gmmpublished (1)

%!test
%! for name = fieldnames (__gmm_defaults__ ("fit"))'
%!   for value = gmmkl_test.oddities ()
%!     gmmkl_test.survive ("gmmfit", [{X, 2}, name, value]);
%!   endfor
%! endfor

%!test
%! for value = gmmkl_test.oddities ()
%!   gmmkl_test.survive ("gmmfit", {gmmchunks(1:2, @(key) value{1}), 1});
%!   gmmkl_test.survive ("gmmfit", {gmmchunks({X, value{1}}, @(key) key), 1});
%! endfor

## A path that is a valid name gets written, so this runs in a folder of its own.
%!test
%! [folder, guard] = gmmkl_test.scratch ();
%! home = cd (folder);
%! unwind_protect
%!   gmmkl_test.abuse ("gmmwrite", a, "model.json");
%!   gmmkl_test.abuse ("gmmread", "model.json");
%! unwind_protect_cleanup
%!   cd (home);
%! end_unwind_protect

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! gmmkl_test.abuse ("gmmplot", a, a, "Data", X, "Variables", 1, "Names", {"p", "q"});
%! gmmkl_test.abuse ("gmmplot", a.Selection, "Criterion", "AIC");
%! gmmkl_test.abuse ("gmmplot", nthargout (2, @gmmtest, X, X, 1, "NumPermutations", 3));

## A model that was edited by hand is checked again, and the error says where it is wrong.
%!test
%! for edit = {"b.mu(2, 1) = NaN;", "component 2"; "b.Sigma(1, 1, 2) = -1;", "component 2"
%!             "b.Sigma(1, 2, 1) += 0.5;", "component 1"; "b.ComponentProportion(1) = 0.9;", "sum"
%!             "b.mu(:, 3) = 0;", "Sigma"; "b.VariableNames(2) = [];", "names"}'
%!   b = a;
%!   eval (edit{1});
%!   message = gmmkl_test.refusal (@() gmmkl (a, b));
%!   gmmkl_test.contains (message, '"b"');
%!   gmmkl_test.contains (message, edit{2});
%! endfor

## A field may have any of Octave's inner forms of an array.
%!test
%! want = gmm ([0.5, 0.5], [1; 2], [1, 2]);
%! for form = {1:2, find([1, 1]), int8([1, 2]), single([1; 2])}
%!   b = struct ("mu", form, "Sigma", form, "ComponentProportion", [0.5, 0.5], "VariableNames", "x",
%!               "Collapsed", [0, 0]);
%!   assert (gmmpdf (b, 0:3), gmmpdf (want, 0:3));
%! endfor
%! assert (gmmkl (setfield (a, "Sigma", eye (2)), setfield (a, "Sigma", [1, 1]), "va"), 0, 1e-12);
