"""The peer that an agent would script: pandas, with each column's empty cells, figures and commonest values."""

import json
import resource
import sys

import pandas

table = pandas.read_csv(sys.argv[1])
empty = table.isna().sum()
figures = table.select_dtypes("number").agg(["min", "max", "sum", "mean"])
common = [table[name].value_counts().head(5) for name in ["region", "product", "note"]]
print(json.dumps({"sum": figures["amount"]["sum"], "mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
