autocmd BufNewFile,BufRead *.beam setfiletype beam
