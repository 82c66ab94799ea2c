## The absolute path of FILE, which keeps fopen from searching Octave's load path.

function location = file_path (caller, file)
  if (! is_word (file) || isempty (file))
    error ("gmmkl:argument", "%s: \"file\" must be a file's name, not %s", caller, describe (file));
  endif
  location = tilde_expand (file);
  if (! is_absolute_filename (location))
    location = [pwd(), filesep(), location];
  endif
endfunction
