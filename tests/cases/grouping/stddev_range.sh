# Squares that a float cannot hold are refused, rather than giving nan or 0.0.
build spread <<'END'
option scale: float
Create(-1.0, 0.0, 1.0) | Stddev.Globally(x => x * scale) | Map(s => s! / scale) | Log()
END
equal "$(./spread --scale 1e120)" 1.0
for scale in 1e200 1e-200; do
  fails ./spread --scale $scale
  says "Stddev needs the largest value"
done
