module analyzer

go 1.26.0

require github.com/liftgen/liftgen v0.0.0

replace github.com/liftgen/liftgen => ../..
