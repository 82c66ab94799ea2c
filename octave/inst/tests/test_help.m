## The help of every public function renders, states the core's defaults, and has an example that
## runs.

%!function run_example (name)
%!  code = regexp (get_help_text (name), '@example(.*?)@end example', "tokens", "once");
%!  assert (! isempty (code), "%s has no example", name);
%!  evalc (regexprep (code{1}, {'@(end )?group', '@([@{}])'}, {"", "$1"}));
%!endfunction

%!shared names
%! [~, names] = cellfun (@fileparts, glob (gmmkl_test.folder ("gmm*.m"))', "UniformOutput", false);
%! assert (numel (names) >= 40);

%!test
%! for name = setdiff (names, {"gmmplot"})
%!   run_example (name{1});
%! endfor

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! run_example ("gmmplot");

%!testif ; ! isempty (file_in_path (getenv ("PATH"), makeinfo_program ()))
%! for name = names
%!   text = gmmkl_test.quietly (@() help (name{1}));
%!   gmmkl_test.contains (text, [name{1}, " ("]);
%! endfor

%!test
%! for pair = {"gmmfit", "fit"; "gmmkl", "kl"; "gmmdiv", "divergence"; "gmmdist", "dist"
%!             "gmmtest", "test"; "gmmexplain", "explain"; "gmmrnd", "sample"
%!             "gmmcompare", "compare"; "gmmadapt", "adapt"; "gmmconfint", "confint"
%!             "gmmlrt", "lrt"; "gmmimpute", "impute"; "gmmoutlier", "outlier"
%!             "gmmentropy", "entropy"; "gmmklgradient", "gradient"; "gmmreduce", "reduce"
%!             "gmmmi", "mi"}'
%!   text = get_help_text (pair{1});
%!   defaults = __gmm_defaults__ (pair{2});
%!   for option = setdiff (fieldnames (defaults)', {"Details"})
%!     item = ['@qcode{"', option{1}, '"}'];
%!     gmmkl_test.contains (text, item);
%!     pattern = ['"', option{1}, '"\} \(default @q?code\{(.*?)\}\)'];
%!     stated = regexp (text, pattern, "tokens", "once");
%!     assert (isempty (stated) == isempty (defaults.(option{1})), "%s: %s", pair{1}, item);
%!     assert (isempty (stated) || isequal (eval (stated{1}), defaults.(option{1})), "%s: %s",
%!             pair{1}, item);
%!   endfor
%! endfor
