"""Check that the labels can be learned, and choose the rows of a test set."""

import pandas as pd

MOST_CLASSES = 200
FEWEST_GROUPS = 8  # two to test on, and enough left for five folds


def class_sizes(y: pd.Series) -> pd.Series:
    """Count the rows of each class, largest first, and refuse a column that cannot be learned as classes.

    Examples
    --------
    >>> class_sizes(pd.Series(list("abb") * 6)).to_dict()
    {'b': 12, 'a': 6}
    """
    sizes = y.value_counts()
    if len(sizes) < 2:
        raise ValueError(f"Every row of {y.name!r} has the same label, so there is nothing to predict.")
    if len(sizes) > MOST_CLASSES or (len(sizes) > 10 and len(sizes) > len(y) / 3):
        raise ValueError(
            f"{y.name!r} has {len(sizes)} different values in {len(y)} rows, too many to be classes. "
            "If it is a measurement, cut it into a few ranges, or use KNNRegressor."
        )
    if len(y) < 12 or sizes.iloc[0] < 3:
        raise ValueError(f"{len(y)} rows in {len(sizes)} classes are too few to train, validate and test on.")
    return sizes


def hold_out(y: pd.Series, groups: pd.Series | None = None, in_time_order: bool = False) -> pd.Index:
    """Choose a quarter of the rows for a test set: of each class, or of the groups, or the last quarter.

    With both `groups` and `in_time_order`, it takes the groups that begin latest.

    Examples
    --------
    >>> y = pd.Series(list("aaaabbbb"))
    >>> y[hold_out(y)].tolist(), hold_out(y, in_time_order=True).tolist()
    (['a', 'b'], [6, 7])
    """
    if not y.index.is_unique:
        raise ValueError("Some rows share an index. Call reset_index(drop=True) on X and y first.")
    if groups is None:
        return (
            y.index[-len(y) // 4 :] if in_time_order else y.groupby(y).sample(frac=0.25, random_state=0).index
        )
    if groups.isna().any():
        raise ValueError(f"{groups.isna().sum()} rows have no {groups.name!r}. Give every row a group.")
    if groups.nunique() < FEWEST_GROUPS:
        raise ValueError(
            f"{groups.name!r} has {groups.nunique()} groups, and testing and validating on whole groups "
            f"takes at least {FEWEST_GROUPS}."
        )
    labels = y.groupby(groups, sort=False).first()
    if in_time_order:
        chosen = labels.index[-len(labels) // 4 :]
    else:  # every fourth group, class by class, so that the test set has as many of the classes as it can
        chosen = labels.sample(frac=1, random_state=0).sort_values(kind="stable").index[1::4]
    return y.index[groups.isin(chosen)]
