# Writes values.tsv and expected.tsv beside itself:  cd tests/pathways/limma && Rscript make.R
library(limma)
set.seed(1)
rows <- 120
case <- rep(c(1, 0), c(5, 7))
noise <- matrix(rnorm(rows * length(case)), rows)
shift <- outer(rnorm(rows) * (runif(rows) < 0.3), case)
unequal <- noise * sqrt(4 / rchisq(rows, 4)) + shift
# Variances that differ less than chance would have them: the prior has infinite freedom.
within <- residuals(lm(t(noise) ~ case))
equal <- noise / sqrt(colSums(within^2))^0.8 + shift
matrices <- lapply(list(unequal = unequal, equal = equal), round, 3)

test <- function(name) {
  fit <- eBayes(lmFit(matrices[[name]], cbind(1, case)))
  data.frame(matrix = name, t = fit$t[, 2], p = fit$p.value[, 2], prior_df = fit$df.prior)
}
save <- function(table, file, header) {
  writeLines(paste("# limma", packageVersion("limma"), "on", R.version.string), file)
  suppressWarnings(write.table(table, file, append = TRUE, sep = "\t", quote = FALSE,
                               row.names = FALSE, col.names = header))
}
save(do.call(rbind, matrices), "values.tsv", FALSE)
save(do.call(rbind, lapply(names(matrices), test)), "expected.tsv", TRUE)
