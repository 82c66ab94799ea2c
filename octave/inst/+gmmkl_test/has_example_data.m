## Whether the worked example can run: it needs io, and R with the packages that ship its data.

function yes = has_example_data ()
  [status, ~] = system ('Rscript -e "for (p in c(\"mclust\", \"nlme\")) find.package(p)" 2>&1');
  yes = status == 0 && ! isempty (pkg ("list", "io"));
endfunction
