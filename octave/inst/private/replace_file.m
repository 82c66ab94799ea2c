## Writes TEXT beside LOCATION and then renames it, so that a failure leaves the old file whole.
## Returns why it failed, or an empty string.

function fault = replace_file (location, text)
  [old, absent] = stat (location);
  mask = [];
  if (! absent)
    fault = refusal (location, old);
    if (! isempty (fault))
      return;
    endif
    location = canonicalize_file_name (location);  # a link stays a link
    mask = str2double (dec2base (511 - bitand (old.mode, 511), 8));  # a private file stays private
  endif
  folder = location(1:find (location == "/" | location == filesep (), 1, "last"));
  if (! isfolder (folder))
    fault = "its folder does not exist";
    return;
  endif

  ## From Octave 9 on, rename removes its target even if it then fails, so the old file steps aside.
  [draft, aside] = deal (tempname (folder, ".gmmkl-new-"), tempname (folder, ".gmmkl-old-"));
  unwind_protect
    fault = write_new (draft, text, mask);
    if (isempty (fault) && ! absent)
      [~, fault] = rename (location, aside);
    endif
    if (isempty (fault))
      [~, fault] = rename (draft, location);
    endif
  unwind_protect_cleanup
    [~] = unlink (draft);
    if (isfile (location))
      [~] = unlink (aside);
    else
      [~] = rename (aside, location);
    endif
  end_unwind_protect
endfunction

function fault = refusal (location, info)
  fault = "it is not a regular file";
  if (S_ISREG (info.mode))
    [fid, fault] = fopen (location, "r+");
    if (fid >= 0)
      fclose (fid);
    endif
  endif
endfunction

function fault = write_new (location, text, mask)
  if (! isempty (mask))
    usual = umask (mask);
    restore = onCleanup (@() umask (usual));
  endif
  [fid, fault] = fopen (location, "w");
  if (fid < 0)
    return;
  endif
  fwrite (fid, text);
  fclose (fid);
  ## fclose does not report a failure to flush.
  if (stat (location).size != numel (text))
    fault = "only part of it could be written; the disk may be full";
  endif
endfunction
