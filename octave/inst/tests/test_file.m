## Stored models: the JSON file, and Octave's own save.

%!function [model, text] = through_file (model)
%!  [folder, guard] = gmmkl_test.scratch ();
%!  file = fullfile (folder, "100% [a] model*.json");
%!  gmmwrite (model, file);
%!  [model, text] = deal (gmmread (file), fileread (file));
%!  assert (numel (readdir (folder)), 3);
%!endfunction

%!function model = from_text (text)
%!  [folder, guard] = gmmkl_test.scratch ();
%!  fid = fopen (fullfile (folder, "given.json"), "w");
%!  fwrite (fid, text);
%!  fclose (fid);
%!  model = gmmread (fullfile (folder, "given.json"));
%!endfunction

## Every field comes back, with its class and shape, to the digits that jsondecode keeps.
%!function reopens (model)
%!  back = through_file (model);
%!  assert (orderfields (back), orderfields (model), -1e-14);
%!  assert (structfun (@islogical, orderfields (back)),
%!          structfun (@islogical, orderfields (model)));
%!endfunction

%!shared X, stored
%! X = gmmkl_test.clusters ([60, 40], [0, 0, 0; 6, 3, 1], [1, 1.5]);
%! stored = fileread (gmmkl_test.folder ("tests", "version-1.json"));

%!test
%! for k = 1:2
%!   for d = 1:3
%!     reopens (gmm (ones (1, k) / k, X(1:k, 1:d) * 1e-17, cov (X(:, 1:d)) * 1e200));
%!     for type = {"full", "diagonal", "spherical"}
%!       reopens (gmmfit (X(:, 1:d), k, "CovarianceType", type, "SharedCovariance", d == 2,
%!                        "Seed", 1));
%!     endfor
%!   endfor
%! endfor

%!test reopens (gmmfit ([X; NaN, 1, 2], [1, 2, 90], "Criterion", "icl", "Seed", 1));

## The shape of Sigma does not hang on whether a shared family wins.
%!test
%! a = gmmfit ([X(1:50, :); X(1:50, :) + 20], 2, "SharedCovariance", [false, true], "Seed", 1);
%! assert ({a.SharedCovariance, size(a.Sigma)}, {true, [3, 3, 2]});
%! reopens (a);

%!test
%! spike = gmmkl_test.warned (@() gmmfit ([zeros(30, 3); X + 20], 3, "Seed", 1));
%! assert (any (spike.Collapsed));
%! reopens (spike);
%! reopens (gmmmarginal (spike, 1));

%!test
%! names = {'say "hi"', 'back\slash', "tab\tline\n", "größe µm 😀", "%s %d", ...
%!          "NaN", "1", "[{", " ", ""};
%! assert (through_file (gmm (1, 1:10, 1:10, "VariableNames", names)).VariableNames, names);

## The text has every digit, and arrays stay arrays at length 1.
%!test
%! a = gmm (1, 0.1, 1e-16, "VariableNames", "x");
%! [~, text] = through_file (setfield (a, "Collapsed", true));
%! for part = {'"variables": ["x"]', '"weights": [1]', '"means": [[0.10000000000000001]]', ...
%!             '"covariances": [[[9.9999999999999998e-17]]]', '"collapsed": [true]'}
%!   gmmkl_test.contains (text, part{1});
%! endfor

%!test
%! a = from_text (stored);
%! assert ({a.VariableNames, a.mu, a.Sigma(:, :, 2), a.Collapsed, a.AIC, a.Selection(3).BIC},
%!         {{"größe", "CD4 \"high\""}, [0, 1; 4, 5], [3, -1; -1, 1], [false, false], 822, NaN});
%! assert (from_text (["\xEF\xBB\xBF", strrep(stored, "\n", "\r\n")]), a);
%! turned = strrep (stored, '"k": 2, "covariance": "full"', '"covariance": "full", "k": 2');
%! assert (from_text (turned), a);
%! saved = load (gmmkl_test.folder ("tests", "version-1.txt")).a;
%! assert (through_file (saved), a, -1e-14);
%! for [value, name] = saved
%!   assert (a.(name), value);
%! endfor

%!test
%! a = gmmread (gmmkl_test.folder ("tests", "version-2.json"));
%! assert ({a.Noise, a.NoiseBox, gmmmarginal(a, "y").NoiseBox}, {0.125, [-10, -5; 10, 20], [-5; 20]});
%! reopens (a);

%!test
%! [folder, guard] = gmmkl_test.scratch ();
%! a = gmmfit (X, 1:2, "VariableNames", {"x", "y", "z"}, "Seed", 1);
%! for form = {"-text", "-binary", "-v7"}
%!   save (form{1}, fullfile (folder, "saved"), "a");
%!   assert (gmmlogpdf (load (fullfile (folder, "saved")).a, X), gmmlogpdf (a, X));
%! endfor

%!test
%! for cut = 0:37:numel (stored) - 3
%!   gmmkl_test.contains (gmmkl_test.refusal (@() from_text (stored(1:cut))), "given.json");
%! endfor

%!error <newer> from_text (strrep (stored, '"version": 1', '"version": 3'))
%!error <not a gmmkl model> from_text ('{"name": "other"}')
%!error <not a gmmkl model> from_text ("[1, 2]")
%!error <"covariance_type"> from_text (strrep (stored, '_type": "full"', '_type": "tied"'))
%!error <means> from_text (strrep (stored, "[4, 5]", "[4]"))
%!error <item 2> from_text (strrep (stored, "[4, 5]", "[4, null]"))
%!error <"df"> from_text (strrep (stored, '"df": 11,', '"df": "11",'))
%!error <nested> from_text (['{"a": ', repmat("[", 1, 1e6)])
%!error <UTF-8> from_text (unicode2native (stored, "UTF-16LE"))

## A link stays a link, and a private file private.
%!testif ; isunix ()
%! [folder, guard] = gmmkl_test.scratch ();
%! [file, link] = deal (fullfile (folder, "model.json"), fullfile (folder, "link.json"));
%! usual = umask (77);
%! gmmwrite (gmm (1, 0, 1), file);
%! umask (usual);
%! symlink (file, link);
%! gmmwrite (gmm (1, 7, 1), link);
%! assert ({gmmread(file).mu, stat(file).modestr(1:10), lstat(link).modestr(1)},
%!         {7, "-rw-------", "l"});
%! assert (umask (usual), usual);

## A limit on the size of files stands in for a full disk.
%!testif ; isunix ()
%! [folder, guard] = gmmkl_test.scratch ();
%! file = fullfile (folder, "model.json");
%! gmmwrite (gmm (1, 7, 1), file);
%! code = sprintf ('gmmwrite (gmm (1, rand (1, 60), rand (1, 60)), "%s")', file);
%! command = "trap '' XFSZ; ulimit -f 1; '%s' --norc -H --path '%s' --eval '%s' 2>&1";
%! [~, said] = system (sprintf (command, gmmkl_test.program (), gmmkl_test.folder (), code));
%! gmmkl_test.contains (said, "only part of it could be written");
%! assert ({gmmread(file).mu, numel(readdir (folder))}, {7, 3});
