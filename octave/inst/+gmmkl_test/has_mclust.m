## Whether R is there with the mclust package, which ships the worked example's data.

function yes = has_mclust ()
  [status, ~] = system ('Rscript -e "invisible(find.package(\"mclust\"))" 2>&1');
  yes = status == 0;
endfunction
