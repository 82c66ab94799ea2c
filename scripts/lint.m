## Parses the files that standard input names. Any warning of the parser is a finding.

warning ("off", "backtrace");
for id = {"missing-semicolon", "separator-insert", "variable-switch-label"}
  warning ("on", ["Octave:", id{1}]);
endfor

findings = 0;
while (ischar (file = fgetl (stdin)))
  text = fileread (file);
  try
    said = evalc ("__parse_file__ (make_absolute_filename (file));");
  catch problem
    said = [problem.message, "\n"];
  end_try_catch
  if (! isempty (regexp (text, '\t| \n', "once")))
    said = [said, file, ": a tab, or a space at the end of a line\n"];
  endif
  fputs (stdout, said);
  findings += ! isempty (said);
endwhile
exit (findings > 0);
