## Whether a person is typing commands, as opposed to a script being run.

function yes = __gmm_at_prompt__ ()
  words = argv ();
  name = program_name ();
  runs_script = ! strncmp (name, "octave", 6) || endsWith (name, ".m");
  runs_code = any (strncmp (words, "--eval", 6)) && ! any (strcmp (words, "--persist"));
  yes = isguirunning () || ! (runs_script || runs_code);
endfunction
