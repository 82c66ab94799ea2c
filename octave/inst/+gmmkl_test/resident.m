## The megabytes of memory that this process holds now. Linux only.

function megabytes = resident ()
  field = regexp (fileread ("/proc/self/status"), 'VmRSS:\s*(\d+)', "tokens", "once");
  megabytes = str2double (field{1}) / 1024;
endfunction
