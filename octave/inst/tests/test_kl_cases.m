## Every reference case, by the default method and by the closed forms.

%!function model = case_model (stored)
%!  order = merge (strcmp (stored.covariance_type, "full"), [2, 3, 1], [3, 2, 1]);
%!  model = gmm (stored.weights, stored.means, permute (stored.covariances, order));
%!endfunction

%!function within (got, low, high, name, what)
%!  assert (low <= got && got <= high, "%s: %s is %.15g, outside [%.15g, %.15g]", name, what, got,
%!          low, high);
%!endfunction

%!shared cases
%! cases = jsondecode (fileread (gmmkl_test.folder ("tests", "kl.json")))';
%! assert (numel (cases), 30);

%!test
%! for c = cases
%!   [a, b] = deal (case_model (c.f), case_model (c.g));
%!   info = gmmkl_test.quietly (@() nthargout (2, @gmmkl, a, b, "Seed", 1));
%!   slack = 1e-13 + 1e-9 * c.kl + 5 * c.kl_se;
%!   allowed = slack + min (6 * info.se, merge (a.NumVariables == 1, 1e-8, 4e-3) * c.kl);
%!   within (info.estimate, c.kl - allowed, c.kl + allowed, c.name, "the estimate");
%!   within (info.estimate, info.lower, info.upper, c.name, "the estimate");
%!   within (info.lower, max (0, c.durrieu_lower - slack), c.kl + slack, c.name, "the lower bound");
%!   within (info.upper, c.kl - slack, c.durrieu_upper + slack, c.name, "the upper bound");
%! endfor

%!test
%! names = {"va", "product", "matched", "min", "gaussian", "cs"};
%! for c = cases
%!   [a, b] = deal (case_model (c.f), case_model (c.g));
%!   got = [gmmkl_test.warned(@() gmmkl (a, b, names(1:5))), gmmdiv(a, b, "cs")];
%!   for i = 1:numel (names)
%!     want = c.(names{i});
%!     ## The reference's moment matching loses digits at an offset of 1e9.
%!     allowed = merge (i == 5, 100, 1) * (1e-9 + 1e-8 * abs (want));
%!     within (got(i), want - allowed, want + allowed, c.name, names{i});
%!   endfor
%! endfor

## Two standard errors cover the truth about 95 times in 100.
%!test
%! c = cases(strcmp ({cases.name}, "d16_overlapping"));
%! [a, b] = deal (case_model (c.f), case_model (c.g));
%! info = arrayfun (@(seed) nthargout (2, @gmmkl, a, b, "Tol", 1e-2, "Seed", seed), 1:200);
%! within (mean (abs ([info.estimate] - c.kl) < 2 * [info.se]), 0.87, 0.995, c.name, "coverage");

%!test
%! c = cases(strcmp ({cases.name}, "d16_overlapping"));
%! [a, b] = deal (case_model (c.f), case_model (c.g));
%! [~, text] = gmmkl_test.warned (@() gmmkl (a, b, "Tol", 1e-9, "NumDraws", 2e4, "Seed", 1));
%! gmmkl_test.contains (text, "NumDraws");

## A negative variational value is returned as it is, with a warning, and counts as 0 in gmmsim.
%!warning <negative>
%! c = cases(strcmp ({cases.name}, "near_identical"));
%! assert (gmmkl (case_model (c.f), case_model (c.g), "va") < 0);
%! assert (gmmsim (case_model (c.f), case_model (c.g), "va"), 1);
