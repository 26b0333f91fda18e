# Writes r_chapter5.json: R's answers to lab 5.3 and applied exercises 5 to 9 of An Introduction to
# Statistical Learning, and its coefficients for many ways of writing a model.
# Run here: Rscript r_chapter5.R   (needs boot, MASS and jsonlite)
suppressMessages({library(boot); library(splines); library(jsonlite)})

read <- function(name) read.csv(file.path("../../data", name), stringsAsFactors = TRUE)
Auto <- read("Auto.csv"); Default <- read("Default.csv")
Weekly <- read("Weekly.csv"); Portfolio <- read("Portfolio.csv")
medv <- MASS::Boston$medv
stopifnot(all(medv == fromJSON("boston.json")$values$boston_medv))

values <- list()
record <- function(id, code) values[[id]] <<- suppressWarnings(code)
# R's standard errors use the weights of the last step but one, so the fit must have settled.
settled <- function(formula, family, data) {
  fit <- glm(as.formula(formula), family, data, epsilon = 1e-14, maxit = 100)
  glm(as.formula(formula), family, data, etastart = fit$linear.predictors)
}
table_of <- function(fit) {
  se <- coef(summary(fit))[, 2]
  if (length(coef(fit)) == 1) names(se) <- names(coef(fit))
  list(names = I(names(coef(fit))), coefficients = I(unname(coef(fit))),
       errors = I(unname(se[names(coef(fit))])))
}
boot_of <- function(data, statistic, R) {
  b <- boot(data, statistic, R)
  list(estimate = unname(b$t0), bias = unname(colMeans(b$t) - b$t0), se = apply(b$t, 2, sd))
}

record("lab_bootstrap_line", {set.seed(1); boot_of(Auto, function(d, i) coef(lm(mpg ~ horsepower, d[i, ])), 200)})
record("lab_bootstrap_parabola", {set.seed(1); boot_of(Auto, function(d, i) coef(lm(mpg ~ horsepower + I(horsepower^2), d[i, ])), 200)})
record("lab_bootstrap_alpha", {set.seed(7); boot_of(Portfolio, function(d, i) with(d[i, ], (var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y))), 200)})

validation <- function(formula, seed) {
  set.seed(seed); train <- sample(10000, 5000)
  chance <- predict(glm(formula, binomial, Default[train, ]), Default[-train, ], type = "response")
  mean((chance > 0.5) != (Default$default[-train] == "Yes"))
}
record("exercise5", sapply(1:3, function(seed) c(validation(default ~ income + balance, seed), validation(default ~ income + balance + student, seed))))
record("exercise6_summary", table_of(settled("default ~ income + balance", binomial, Default)))
record("exercise6_bootstrap", {set.seed(1); boot_of(Default, function(d, i) coef(glm(default ~ income + balance, binomial, d[i, ])), 10)})
record("exercise7_summary", table_of(settled("Direction ~ Lag1 + Lag2", binomial, Weekly)))
record("exercise7_first_week", unname(predict(glm(Direction ~ Lag1 + Lag2, binomial, Weekly[-1, ]), Weekly[1, ], type = "response")))
record("exercise8_summary", {set.seed(1); x <- rnorm(100); y <- x - 2 * x^2 + rnorm(100); table_of(lm(y ~ poly(x, 4)))})
record("exercise9", {set.seed(1); boot_of(medv, function(v, i) c(mean(v[i]), median(v[i]), quantile(v[i], 0.1)), 500)})

record("boot_ci", lapply(list(c(199, 0.95), c(250, 0.95), c(100, 0.8)), function(case) {
  set.seed(3); b <- boot(Auto$mpg, function(v, i) mean(v[i]), case[1])
  c(case, boot.ci(b, case[2], type = "perc")$percent[4:5])
}))
record("default_cost_seed1", {
  loans <- transform(Default, default = factor(ifelse(default == "Yes", "default", "paid"), c("paid", "default")))
  cost <- function(y, p) mean(10 * y * (p < 0.1) + (1 - y) * (p >= 0.1))
  set.seed(1); cv.glm(loans, glm(default ~ balance, binomial, loans), cost, 5)$delta
})

Auto$region <- c("America", "Europe", "Japan")[Auto$origin]
Auto$heavy <- Auto$weight > 3000
least_squares <- c(
  "mpg ~ 1", "mpg ~ horsepower", "mpg ~ 0 + weight", "mpg ~ poly(horsepower, 2)",
  "mpg ~ poly(horsepower, 1)", "mpg ~ poly(horsepower, 8)", "mpg ~ poly(horsepower, 2) - 1",
  "mpg ~ poly(horsepower, 3, raw = TRUE)", "mpg ~ horsepower + I(horsepower^2)",
  "log(mpg) ~ log(weight) + scale(year)", "mpg ~ horsepower * weight", "mpg ~ I(year + 1e+05) * weight",
  "mpg ~ region * weight", "mpg ~ region:weight", "mpg ~ region / weight", "mpg ~ 0 + region + heavy",
  "mpg ~ 0 + weight + region", "mpg ~ factor(origin) * poly(horsepower, 2)", "mpg ~ heavy + I(year > 76)",
  "mpg ~ relevel(factor(region), ref = 'Japan')", "mpg ~ factor(origin, levels = c(3, 1, 2))",
  "mpg ~ weight + I(2 * weight) + year", "mpg ~ (horsepower + weight + year)^2",
  "mpg ~ bs(weight, df = 5)", "mpg ~ ns(weight, df = 4)", "mpg ~ ns(weight, df = 1)",
  "mpg ~ . - name - region - heavy"
)
record("summaries", sapply(least_squares, function(f) table_of(lm(as.formula(f), Auto)), simplify = FALSE))
record("glm_summaries", list(
  binomial = table_of(settled("heavy ~ poly(horsepower, 2) + year", binomial, Auto)),
  poisson = table_of(settled("cylinders ~ weight + region", poisson, Auto)),
  negative_binomial = table_of(settled("cylinders ~ weight + region", MASS::negative.binomial(1), Auto)),
  gamma = table_of(settled("mpg ~ weight + region", Gamma, Auto)),
  gaussian = table_of(settled("mpg ~ weight + region", gaussian, Auto))
))

about <- paste0(R.version.string, ", boot ", packageVersion("boot"), ".")
write_json(list(about = about, values = values), "r_chapter5.json", digits = NA, auto_unbox = TRUE, na = "null")
