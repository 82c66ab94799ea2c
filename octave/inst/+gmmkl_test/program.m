## The command-line program of the Octave that is running.

function file = program ()
  file = fullfile (OCTAVE_EXEC_HOME (), "bin", "octave-cli");
endfunction
