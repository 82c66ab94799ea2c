## Whatever a public function is given, it returns or raises one of the package's errors.

%!function values = oddities ()
%!  numbers = {[], NaN, -Inf, -1, 0, 2.5, 1e300, true, int8([1, 2; 3, 4]), single(2), 1:3, 1 + 2i};
%!  shapes = {zeros(0, 2), zeros(2, 0), ones(2, 2, 2), ones(1, 1, 1, 2), eye(2), ...
%!            eye(2)(:, [2, 1]), speye(2), sparse(true)};
%!  words = {"", "word", ["ab"; "cd"], "a\0b", "%s%n\\", repmat("a", 1, 2, 2)};
%!  cells = {{}, {1, "a"}, {"a", "b"}, {[]}, {{}}, {@sin}};
%!  structs = {struct(), struct("mu", {}), struct("mu", {1, 2}), struct("keys", 1, "read", 2), ...
%!             struct("mu", @sin, "Sigma", 1, "ComponentProportion", 1), struct("chosen", "x"), ...
%!             struct("null", {{}})};
%!  values = [numbers, shapes, words, cells, structs, {@sin, inputParser()}];
%!endfunction

%!function survive (name, args)
%!  try
%!    evalc ("feval (name, args{:});");
%!  catch failure;
%!    assert (strncmp (failure.identifier, "gmmkl:", 6), "%s raised <%s> %s, given\n%s", name,
%!            failure.identifier, failure.message, disp (args));
%!  end_try_catch
%!endfunction

## Puts each odd value in each place, and into each field of a struct, then some at random.
%!function abuse (name, varargin)
%!  odd = oddities ();
%!  for place = 1:numel (varargin)
%!    survive (name, varargin(1:place-1));
%!    for value = odd
%!      survive (name, [varargin(1:place-1), value, varargin(place+1:end)]);
%!    endfor
%!  endfor
%!  rand ("state", sum (name));
%!  pick = @(list) list{randi(numel (list))};
%!  for trial = 1:30
%!    args = varargin;
%!    for place = randi (numel (args) + 1, 1, 2)
%!      if (place <= numel (args) && isstruct (args{place}) && isscalar (args{place})
%!          && numfields (args{place}) > 0)
%!        args{place}.(pick (fieldnames (args{place}))) = pick (odd);
%!      else
%!        args{place} = pick (odd);
%!      endif
%!    endfor
%!    survive (name, args);
%!  endfor
%!endfunction

%!shared X, a, one
%! X = gmmkl_test.clusters ([12, 12], [0, 0; 9, 9], [1, 1]);
%! a = gmmfit (X, 2, "VariableNames", {"x", "y"}, "Seed", 1);
%! one = gmmmarginal (a, 1);

%!test abuse ("gmm", [0.5, 0.5], [0, 0; 1, 1], eye (2), "VariableNames", {"x", "y"});
%!test abuse ("gmmfit", X, 2, "By", ones (24, 1), "VariableNames", {"x", "y"});
%!test abuse ("gmmfit", gmmchunks (1:2, @(key) X), 1, "Options", struct ("MaxIter", 5));
%!test abuse ("gmmkl", a, a, "mc", 10, "Seed", 1);
%!test abuse ("gmmsim", a, a, "va");
%!test abuse ("gmmdiv", a, a, "js", "auto", "Tol", 0.1);
%!test abuse ("gmmdist", {a, a}, "kl", "va", "Against", {a});
%!test abuse ("gmmtest", X, X, 1, "Fit", {"MaxIter", 9}, "NumPermutations", 2);
%!test abuse ("gmmexplain", a, a, "By", "component");
%!test abuse ("gmmpdf", a, X, "VariableNames", {"x", "y"});
%!test abuse ("gmmlogpdf", a, X);
%!test abuse ("gmmposterior", a, X, "Threads", 1);
%!test abuse ("gmmrnd", a, 3, "Seed", 1);
%!test abuse ("gmmcdf", one, 1, "upper");
%!test abuse ("gmminv", one, 0.5, "upper");
%!test abuse ("gmmmarginal", a, 1);
%!test abuse ("gmmconditional", a, 1, 0);
%!test abuse ("gmmreduce", a, 1);
%!test abuse ("gmmchunks", 1:2, @ones);
%!error id=gmmkl:argument gmmpublished (1)

%!test
%! for name = fieldnames (__gmm_defaults__ ("fit"))'
%!   for value = oddities ()
%!     survive ("gmmfit", [{X, 2}, name, value]);
%!   endfor
%! endfor

%!test
%! for value = oddities ()
%!   survive ("gmmfit", {gmmchunks(1:2, @(key) value{1}), 1});
%!   survive ("gmmfit", {gmmchunks({X, value{1}}, @(key) key), 1});
%! endfor

## A path that is a valid name gets written, so this runs in a folder of its own.
%!test
%! [folder, guard] = gmmkl_test.scratch ();
%! home = cd (folder);
%! unwind_protect
%!   abuse ("gmmwrite", a, "model.json");
%!   abuse ("gmmread", "model.json");
%! unwind_protect_cleanup
%!   cd (home);
%! end_unwind_protect

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! abuse ("gmmplot", a, a, "Data", X, "Variables", 1, "Names", {"p", "q"});
%! abuse ("gmmplot", a.Selection, "Criterion", "AIC");
%! abuse ("gmmplot", nthargout (2, @gmmtest, X, X, 1, "NumPermutations", 3));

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
