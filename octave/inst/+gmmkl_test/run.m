## Runs the tests of the package's files that match PATTERN, and raises an error if any fails.

function run (pattern)
  passed = total = 0;
  for file = glob (fullfile (gmmkl_test.folder (), pattern))'
    if (! isempty (regexp (fileread (file{1}), '^%!', "lineanchors", "once")))
      [good, all_tests] = test (file{1}, "quiet", stdout);
      passed += good;
      total += all_tests;
    endif
  endfor
  printf ("%d of %d tests passed\n", passed, total);
  if (passed < total || total == 0)
    error ("gmmkl:test", "the tests in %s failed", pattern);
  endif
endfunction
