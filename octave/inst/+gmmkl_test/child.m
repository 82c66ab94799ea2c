## Starts another Octave with the package on its path. ask (LINE) sends it a line of code, hear ()
## waits for the next line that it prints after "say: ", and it ends when GUARD is cleared.

function [session, guard] = child ()
  program = gmmkl_test.program ();
  [in, out, pid] = popen2 (program, {"--norc", "--quiet", "--interactive", "--no-history", ...
                                     "--no-line-editing", "--path", gmmkl_test.folder()});
  guard = onCleanup (@() finish (in, out, pid));
  session = struct ("pid", pid, "ask", @(line) ask (in, line), "hear", @() hear (out));
  session.ask ('say = @(x) fflush (1 + 0 * fputs (stdout, ["\nsay: ", num2str(x), "\n"]));');
endfunction

function ask (in, line)
  fputs (in, [line, "\n"]);
  fflush (in);
endfunction

function said = hear (out)
  text = "";
  began = tic ();
  while (toc (began) < 60)
    part = fgets (out);
    if (! ischar (part))
      fclear (out);
      pause (0.01);
      continue;
    endif
    text = [text, part];
    said = regexp (text, 'say: (.*)\n', "tokens", "once");
    if (! isempty (said))
      said = said{1};
      return;
    endif
  endwhile
  error ("the child Octave did not answer; it printed: %s", text);
endfunction

function finish (in, out, pid)
  kill (pid, SIG ().KILL);
  waitpid (pid);
  fclose (in);
  fclose (out);
endfunction
