## Tables: a cell array with a row of names, or a struct of columns.

%!shared X, names, table, a
%! rand ("state", 1);
%! X = [rand(40, 2); 3 + rand(40, 2)];
%! names = {"u", "v"};
%! table = [names; num2cell(X)];
%! a = gmmfit (X, 2, "VariableNames", names, "Seed", 1);

%!assert (gmmfit (table, 2, "Seed", 1), a)
%!assert (gmmfit (struct ("u", X(:, 1), "v", X(:, 2)'), 2, "Seed", 1), a)
%!assert (gmmpdf (a, [[{"id"}; repmat({"x"}, 80, 1)], fliplr(table)]), gmmpdf (a, X))
%!assert (gmmconfint (a, fliplr (table)), gmmconfint (a, X))
%!assert (gmmtest (table, fliplr (table), 1, 19, "Seed", 1, "Serial", false),
%!        gmmtest (X, X, 1, 19, "Seed", 1, "Serial", false))

## As files leave them: a byte order mark, quoted numbers, NA, and separators that end each line.
%!test
%! [read, plain] = deal ([table, repmat({""}, 81, 1)], X);
%! read(1, 1:2) = {"\xEF\xBB\xBFu", " v"};
%! read(2:4, 1) = {"NA", "", "0.5"};
%! plain(1:3, 1) = [NaN, NaN, 0.5];
%! assert (gmmfit (read, 2, "Seed", 1), gmmfit (plain, 2, "VariableNames", names, "Seed", 1));
%! assert (cell2mat (gmmimpute (a, read)(2:end, 1:2)), gmmimpute (a, plain));

%!test
%! filled = gmmimpute (a, struct ("id", {{"p"; "q"}}, "v", [NaN; 1], "u", [3; 0]), 2, "Seed", 1);
%! pages = gmmimpute (a, [3, NaN; 0, 1], 2, "Seed", 1);
%! assert (filled{2}, struct ("id", {{"p"; "q"}}, "v", pages(:, 2, 2), "u", [3; 0]));

%!test
%! rows = struct ("u", X(:, 1), "arm", {repelem({"b"; "a"}, 40)}, "day", mod (1:80, 2), "w", X(:, 2));
%! [fits, groups] = gmmfit (rows, 1, "By", {"arm", "day"}, "Weights", "w", "WeightType", "sampling");
%! assert (groups, {"a.0"; "b.0"; "a.1"; "b.1"});
%! assert (fits{2}.mu, X(2:2:40, 1)' * X(2:2:40, 2) / sum (X(2:2:40, 2)), 1e-12);

%!test
%! pieces = {table(1:41, :), fliplr(table([1, 42:81], :))};
%! assert (gmmfit (gmmchunks (1:2, @(i) pieces{i}), 1).mu, mean (X), 1e-12);

%!assert (nthargout (2, @__gmm_groups__, "By", 1, 1234567890123450 + (1:2)),
%!        {"1234567890123451"; "1234567890123452"})

%!assert (__gmm_groups__ ("By", 1, {" a\xE9", "a\xE9 ", " ", "b"}), [1; 1; NaN; 2])
%!assert (gmmfit ({"\xB0 C "; 1; 2; 4}, 1).VariableNames, {"\xB0 C"})

%!test
%! rows = [table, [{"arm"; "NA"; ""}; repmat({"a"}, 78, 1)]];
%! said = evalc ('fits = gmmfit (rows, 1, "By", "arm");');
%! gmmkl_test.contains (said, "2 rows were left out");
%! assert (fits{1}.mu, mean (X(3:end, :)), 1e-12);

%!test
%! plan = @(free) [{"plan"}; repelem({"free"; "paid"}, [free, 400 - free])];
%! result = gmmcompare (plan (320), plan (160), "Serial", false, "NumPermutations", 19);
%! assert (result.estimates.estimate(1), 0.8 * log (2) + 0.2 * log (1 / 3), 0.03);

%!test
%! known = [{"z"; "b"}; repmat({""}, 78, 1); {"a"}];
%! assert (gmmfit ([known, table], 2, "Labels", "z", "Seed", 1),
%!         gmmfit (table, 2, "Labels", known(2:end), "Seed", 1));

%!testif ; gmmkl_test.can_plot ()
%! guard = gmmkl_test.hidden_figure ();
%! rows = [fliplr(table), [{"arm"}; repelem({"b"; "a"}, 40)]];
%! fits = gmmfit (rows, 1, "By", "arm");
%! drawn = @(varargin) get (findobj (gmmplot (varargin{:}), "type", "line"), "xdata");
%! assert (drawn (a, rows), drawn (a, X));
%! assert (drawn (a, struct ("v", X(:, 2), "u", X(:, 1))), drawn (a, X));
%! assert (drawn (fits, rows, "By", "arm"), drawn (fits, fliplr (X), "By", rows(2:end, 3)));

%!error <its columns are "u" and "v"> gmmfit (table, 1, "By", "arm")
%!error <"<65" in row 81> gmmfit ([table; {"<65", 1}], 1)
%!error <"Y" is mostly numbers> gmmcompare (table, [table; {"<65", 1}])
%!error <"1,5" in row 1 \(a decimal comma> gmmfit ({"u"; "1,5"; "2,5"; 3}, 1)
%!error <beneath a title> gmmfit ([{"Results", ""}; table], 1)
%!error <";" as its separator> gmmfit ({"u;v"; 1; 2}, 1)
%!error <names in its first row> gmmfit (num2cell (X), 1)
%!error <field "v"> gmmfit (struct ("u", 1:3, "v", 1:4), 1)
%!error <column "u"> gmmfit ({"u"; 1:2; 3}, 1)
%!error <"piece 1"> gmmfit (gmmchunks (1, @(i) [table; {"x", 1}]), 1)
