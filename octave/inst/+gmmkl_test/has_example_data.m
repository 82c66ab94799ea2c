## Whether R is there with the packages that ship the worked example's data.

function yes = has_example_data ()
  [status, ~] = system ('Rscript -e "for (p in c(\"mclust\", \"nlme\")) find.package(p)" 2>&1');
  yes = status == 0;
endfunction
