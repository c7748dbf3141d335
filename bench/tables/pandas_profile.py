"""The peer that an agent would script: pandas, with each column's empty cells, figures and commonest values."""

import json
import resource
import sys

import pandas

table = pandas.read_csv(sys.argv[1])
empty = table.isna().sum()
figures = table.select_dtypes("number").agg(["min", "max", "sum", "mean"])
common = [table[name].value_counts().head(5) for name in ["region", "product", "note"]]
usage = resource.getrusage(resource.RUSAGE_SELF)
cpu = usage.ru_utime + usage.ru_stime
print(json.dumps({"sum": figures["amount"]["sum"], "mb": usage.ru_maxrss / 1024, "cpu": cpu}))
