## A new folder, which is removed when GUARD is cleared.

function [folder, guard] = scratch ()
  mkdir (folder = tempname ());
  guard = onCleanup (@() remove (folder));
endfunction

function remove (folder)
  confirm_recursive_rmdir (false, "local");
  rmdir (folder, "s");
endfunction
