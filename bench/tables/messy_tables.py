"""Writes seeded messy tables with pandas, XlsxWriter and LibreOffice, and a query with its true answer for each.

Usage: messy_tables.py FOLDER SEED COUNT. The cases go to FOLDER/cases.json.
"""

import csv
import datetime
import json
import random
import subprocess
import sys
from pathlib import Path

import pandas
import xlsxwriter

folder, count = Path(sys.argv[1]), int(sys.argv[3])
random.seed(int(sys.argv[2]))
pick, chance = random.choice, lambda share: random.random() < share

# The columns are a group, an item, a day, a count and an amount.
THEMES = [
    ("region product day units amount", "North South East West", "Total", "{} Total"),
    ("Filiale Artikel Datum Menge Betrag", "Bonn Kiel Ulm Jena", "Gesamtergebnis", "{} Ergebnis"),
    ("rayon article jour nombre montant", "Épicerie Frais Textile", "Total général", "Sous-total"),
    ("osasto tuote pvm kpl hinta", "Oulu Turku Espoo", "Yhteensä", "Välisumma"),
    ("vendor service booked seats fee", "Total Shell Eni Repsol", "ALL", ""),
    ("部門 品目 日付 数量 金額", "東京 大阪 福岡", "総計", "{} 集計"),
    ("dzial towar data sztuki kwota", "Łódź Opole Toruń", "Razem", "Razem {}"),
]
ITEMS = "bolt,nut,desk lamp,paper,toner,cable,chair,gloves,tape,filter,pump,valve,sum kit,hose".split(",")
MESSES = """total total average subtotals subtotals title notes stacked merged blanks repeated units margin missing negative
    top_total total_column sections remainder_note side_table count_line footnotes text_numbers spellings group_header""".split()


def make_rows(groups, messes):
    small, cents = chance(0.3), chance(0.6)
    rows = []
    for group in groups:
        for _ in range(random.randint(1, pick([3, 6, 25]))):
            amount = random.randint(1, 9) * 10 if small else random.randint(5, 250_000) / (100 if cents else 1)
            if "negative" in messes and chance(0.25):
                amount = -amount
            if "missing" in messes and rows and chance(0.15):
                amount = None
            day = datetime.date(2024, 1, 1) + datetime.timedelta(random.randint(0, 364))
            rows.append([group, pick(ITEMS), day, random.randint(1, 12), amount])
    return rows


class Sum:
    """A cell that adds up rows `first` to `last` of its column."""

    def __init__(self, value, first, last, function=9):
        self.value, self.first, self.last, self.function = round(value, 2), first, last, function


def lay_out(names, rows, total_label, subtotal_label, messes):
    """The sheet as a person would lay it out, and the ranges of rows whose group is merged."""
    grid, merges = [], []
    add = lambda some, column: sum(row[column] or 0 for row in some)
    with_count = chance(0.5)

    def total(label, some, first):
        units = Sum(add(some, 3), first, len(grid)) if with_count else None
        return [label or None, None, None, units, Sum(add(some, 4), first, len(grid))]

    if "title" in messes:
        grid += pick([[["Quarterly report"], []], [["Account", "4471"], ["Printed", "2025-01-07"], []], [["Sales, all sites"]]])
    if "group_header" in messes:
        grid.append(["What", None, "When", "Figures", None])
    grid.append(names)
    if "units" in messes:
        grid.append([None, None, None, "pcs", "EUR"])
    if "top_total" in messes:
        grid.append([total_label, None, None, None, round(add(rows, 4), 2)])
    start = len(grid) + 1
    for group in dict.fromkeys(row[0] for row in rows):
        own = [row for row in rows if row[0] == group]
        if "sections" in messes:
            grid.append([f"Site {group}"])
        first = len(grid) + 1
        grid += [list(row) for row in own]
        for row in grid[first - 1 :]:
            if "spellings" in messes and chance(0.2):
                row[0] = pick([group.upper(), f"{group} ", f" {group}"])
            if row[4] is not None and "footnotes" in messes and chance(0.05):
                row[4] = f"{row[4]}*"
            elif "text_numbers" in messes and chance(0.3):
                row[3] = str(row[3])
        if "merged" in messes and len(own) > 1:
            merges.append((first - 1, len(grid) - 1))
        if "subtotals" in messes:
            grid.append(total(subtotal_label.format(group), own, first))
        if "blanks" in messes:
            grid.append([])
        if "repeated" in messes and group != rows[-1][0]:
            grid.append(names)
    if {"total", "average"} & messes or ("subtotals" in messes and chance(0.7)):
        grid.append(total(pick([total_label, total_label, ""]), rows, start))
    if "average" in messes:
        given = [row for row in rows if row[4] is not None]
        grid.append(["Ø", None, None, None, Sum(add(given, 4) / len(given), start, len(grid) - 1, 1)])
    if "count_line" in messes:
        grid.append(pick([[f"{len(rows)} records"], ["Rows", len(rows)], ["*** end of list ***"]]))
    if "remainder_note" in messes:
        grid += [[], ["Budget", None, None, None, 5000]]
    if "notes" in messes:
        grid += [[], ["Source: accounting, provisional"]]
    if "stacked" in messes:
        grid += [[]] + pick([[], [["Staff"]]]) + pick([[["person", "age"], ["Ann", 41], ["Bo", 35]], [list("abcde"), ["x", "y", "z", 4, 900]]])
    header = grid.index(names)
    if "total_column" in messes:
        grid = [row + ["gross"] if row == names else row + [round(row[4] * 1.2, 2)] if len(row) == 5 and isinstance(row[4], (int, float)) else row for row in grid]
    elif "side_table" in messes:
        for at, extra in enumerate([["rate", "pct"], ["low", 7], ["high", 19]][: len(grid) - header]):
            grid[header + at] = grid[header + at] + [None] * (6 - len(grid[header + at])) + extra
    return grid, merges


def write_xlsx(path, grid, merges, margin, formulas):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        day = book.add_format({"num_format": pick(["yyyy-mm-dd", "dd.mm.yyyy", "d-mmm-yy", "m/d/yyyy"])})
        money = book.add_format({"num_format": pick(["General", "#,##0.00", '"$"#,##0.00', "#,##0.00 [$€-407]", "#,##0.00;(#,##0.00)"])})
        for first, last in merges:
            sheet.merge_range(first, margin, last, margin, "")
        for at, row in enumerate(grid):
            for column, cell in enumerate(row):
                style = day if isinstance(cell, datetime.date) else money if column == 4 else None
                letter = chr(65 + column + margin)
                if cell is None or (column == 0 and any(first < at <= last for first, last in merges)):
                    continue
                if isinstance(cell, Sum) and formulas:
                    sheet.write_formula(at, column + margin, f"=SUBTOTAL({cell.function},{letter}{cell.first}:{letter}{cell.last})", style, cell.value)
                else:
                    sheet.write(at, column + margin, getattr(cell, "value", cell), style)


def text_rows(grid, margin, comma):
    days, grouped, gap = pick(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]), chance(0.5), pick(["", "n/a", "-"])

    def text(cell, column, row):
        cell = getattr(cell, "value", cell)
        if isinstance(cell, datetime.date):
            return cell.strftime(days)
        if column == 4 and isinstance(cell, (int, float)):
            written = f"{cell:,.2f}" if grouped else f"{cell:.10g}"
            return written.translate(str.maketrans(",.", ".,")) if comma else written
        return gap if cell is None and column == 4 and row[1] else "" if cell is None else cell

    return [[""] * margin + [text(cell, column, row) for column, cell in enumerate(row)] for row in grid]


def question(names, rows):
    group, _, day, units, amount = (f'"{name}"' for name in names)
    given, chosen = [row for row in rows if row[4] is not None], pick(rows)[0]
    return pick([
        (f"sum({amount}) FROM t", sum(row[4] for row in given)),
        (f"sum({amount}) FROM t", sum(row[4] for row in given)),
        (f"avg({amount}) FROM t", sum(row[4] for row in given) / len(given)),
        (f"max({amount}) FROM t", max(row[4] for row in given)),
        ("count(*) FROM t", len(rows)),
        (f"count(DISTINCT {group}) FROM t", len({row[0] for row in rows})),
        (f"sum({units}) FROM t WHERE {group} = '{chosen}'", sum(row[3] for row in rows if row[0] == chosen)),
        (f"count(*) FROM t WHERE month({day}) <= 6", sum(row[2].month <= 6 for row in rows)),
    ])


cases, to_convert = [], {}
for number in range(count):
    names, groups, total_label, subtotal_label = pick(THEMES)
    names, messes = names.split(), set(random.sample(MESSES, random.randint(1, 3)))
    writer = pick(["XlsxWriter", "XlsxWriter", "LibreOffice xlsx", "LibreOffice ods", "LibreOffice csv", "pandas csv", "pandas xlsx", "csv"])
    rows = make_rows(groups.split(), messes)
    grid, merges = lay_out(names, rows, total_label, subtotal_label, messes)
    margin, extension = int("margin" in messes), writer.split()[-1].replace("XlsxWriter", "xlsx")
    path, comma = folder / f"table{number}.{extension}", chance(0.4)
    if writer == "pandas xlsx":
        frame = pandas.DataFrame(rows, columns=names)
        if "total" in messes:
            frame.loc[len(frame)] = [total_label, "", None, frame[names[3]].sum(), frame[names[4]].sum()]
        (frame.set_index(names[:2]) if chance(0.6) else frame).to_excel(path, startrow=2 * margin)
    elif writer == "pandas csv":
        pandas.DataFrame(text_rows(grid, margin, comma), dtype=object).to_csv(path, sep=";" if comma else ",", header=False, index=False, encoding="utf-8-sig")
    elif writer == "csv":
        with open(path, "w", newline="", encoding=pick(["utf-8", "utf-16"])) as file:
            csv.writer(file, delimiter=";" if comma else pick(",\t")).writerows(text_rows(grid, margin, comma))
    elif writer == "XlsxWriter":
        write_xlsx(path, grid, merges, margin, chance(0.5))
    else:
        (folder / "drafts").mkdir(exist_ok=True)
        draft = folder / "drafts" / f"table{number}.xlsx"
        write_xlsx(draft, grid, merges, margin, chance(0.5))
        to_convert.setdefault(extension, []).append(draft)
    select, truth = question(names, rows)
    cases.append({"file": path.name, "writer": writer, "messes": sorted(messes), "sql": f"SELECT {select}", "truth": truth})

for extension, drafts in to_convert.items():
    target = "csv:Text - txt - csv (StarCalc):44,34,76" if extension == "csv" else extension
    profile = f"-env:UserInstallation={(folder / 'office').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", target, "--outdir", folder, *drafts], check=True, capture_output=True)
(folder / "cases.json").write_text(json.dumps(cases))
