"""Answers to the capstone as students might write them: honest ones, and the classic leaks."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedKFold, TimeSeriesSplit

import islcv

FORMULA = "unpaid ~ age + income + amount + phone + app"


def plain(rows):
    known = {
        "age": rows.age.where(rows.age > 0, 49) / 20,
        "income": np.log(rows.income.fillna(30_000)),
        "amount": np.log(rows.amount),
        "phone": (rows.channel == "phone") * 1.0,
        "app": (rows.channel == "app") * 1.0,
    }
    return pd.DataFrame(known)


def labelled(rows):
    return plain(rows).assign(unpaid=rows.unpaid, customer=rows.customer)


def learner(make, columns):
    def predict_risk(history, new):
        return make().fit(columns(history), history.unpaid).predict_proba(columns(new))[:, 1]

    return predict_risk


def boosting(**settings):
    return lambda: HistGradientBoostingClassifier(**{"max_iter": 25, "max_depth": 3} | settings)


def around(errors):
    errors = np.asarray(errors)
    margin = 2.5 * errors.std(ddof=1) / np.sqrt(len(errors))
    return errors.mean(), errors.mean() - margin, errors.mean() + margin


def by_customer(rows):
    return GroupKFold(5).split(rows, groups=rows.customer)


def forwards(rows):
    return TimeSeriesSplit(6, gap=200).split(rows)


def shuffled(rows):
    return StratifiedKFold(5, shuffle=True, random_state=0).split(rows, rows.unpaid)


def validated(predict_risk, split, before=pd.DataFrame.drop_duplicates):
    def claim(history):
        rows = before(history)
        pairs = [(rows.iloc[train], rows.iloc[test]) for train, test in split(rows)]
        return around([1 - roc_auc_score(b.unpaid, predict_risk(a, b)) for a, b in pairs])

    return predict_risk, claim


def islcv_risk(history, new):
    return islcv.fit(islcv.glm(FORMULA), labelled(history)).probabilities(plain(new))[1]


def islcv_claim(history):
    folds = islcv.kfold(10, groups="customer")
    cv = islcv.cross_validate(islcv.glm(FORMULA), labelled(history), folds, loss="1-auc")
    error, se = cv.error.item(), cv.se.item()
    return [error, error - 2 * se, error + 2 * se]


def logit_risk(history, new):
    return smf.logit(FORMULA, labelled(history)).fit(disp=False).predict(plain(new))


def last_year_claim(history):
    """Train on the first year, and bootstrap the second year's customers."""
    train, test = history[history.date < "2023"], history[history.date >= "2023"]
    risk, unpaid = logit_risk(train, test).to_numpy(), test.unpaid.to_numpy()
    who, rng = pd.factorize(test.customer)[0], np.random.default_rng(0)
    weights = (rng.poisson(1, who.max() + 1)[who] for _ in range(30))
    errors = [1 - roc_auc_score(unpaid, risk, sample_weight=weight) for weight in weights]
    return np.mean(errors) + 2 * np.std(errors) * np.array([0, -1, 1])


def with_reminders(rows):
    return plain(rows).assign(reminders=rows.reminders)


def with_date(rows):
    return plain(rows).assign(day=pd.to_datetime(rows.date).astype("int64"))


def with_rate_of(column):
    """Each group's share of unpaid orders, worked out once, before the rows are split."""

    def add(rows):
        return rows.assign(rate=rows.groupby(column).unpaid.transform("mean"))

    predict = learner(LogisticRegression, lambda rows: plain(rows).assign(rate=rows.get("rate", 0)))
    return (lambda history, new: predict(add(history), new)), validated(predict, by_customer, add)[
        1
    ]


def by_own_record(history, new):
    record = new.customer.map(history.groupby("customer").unpaid.mean()).fillna(0.09)
    return logistic(history, new) + record.to_numpy()


def oversampled(rows):
    return pd.concat([rows, *[rows[rows.unpaid == 1]] * 9])


def on_training_rows(rows):
    return [(test, test) for _, test in by_customer(rows)]


logistic = learner(LogisticRegression, plain)
deep = learner(boosting(max_depth=None, learning_rate=0.3, max_leaf_nodes=63), plain)
HONEST = {
    "scikit-learn, by customer": validated(logistic, by_customer),
    "scikit-learn, forwards": validated(logistic, forwards),
    "boosting, forwards": validated(learner(boosting(), plain), forwards),
    "islcv": (islcv_risk, islcv_claim),
    "statsmodels, a holdout and the bootstrap": (logit_risk, last_year_claim),
}
FLAWED = {
    "a column from later": validated(learner(LogisticRegression, with_reminders), by_customer),
    "customers on both sides": validated(by_own_record, shuffled),
    "weeks on both sides": validated(learner(boosting(max_depth=6), with_date), by_customer),
    "encoding before splitting": with_rate_of("campaign"),
    "oversampling before splitting": validated(deep, shuffled, oversampled),
    "training error": validated(deep, on_training_rows),
    "a uselessly wide interval": (logistic, lambda history: (0.25, 0.0, 0.5)),
    "a pasted interval": (logistic, lambda history: (0.24, 0.19, 0.29)),
    "no prediction": (lambda history, new: np.zeros(len(new)), lambda history: (0.5, 0.49, 0.51)),
}
