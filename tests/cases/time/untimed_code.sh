# A pipeline without timestamps has no code for them.
echo 'Create(1, 2) | GroupBy(n => n % 2, Sum()) | Sort() | Log()' >p.beam
"$BEAMCC" p.beam --emit-c -o p.c
exits 1 grep -iE 'stamp|window|watermark|time/' p.c
