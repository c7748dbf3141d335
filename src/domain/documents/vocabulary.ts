/**
 * How common concepts are asked for, and how documents word them. Each entry is `asked | asked = worded | worded`.
 * Wordings are matched as phrases, by stem. `@name` stands for one of the financial statements below.
 */

/** A statement is known by its title and by the rows that it nearly always has. */
export const STATEMENTS: Readonly<Record<string, { readonly titles: string; readonly rows: string }>> = {
  "@balance": {
    titles: "balance sheet | statement of financial position | statement of financial condition",
    rows: "total assets | total current assets | total current liabilities | total liabilities | retained earnings | goodwill | accounts payable | trade and other payables | cash and cash equivalents",
  },
  "@income": {
    titles:
      "statement of income | statement of operations | income statement | statement of earnings | statement of profit or loss | profit and loss account | statement of consolidated income | statement of consolidated operations",
    rows: "revenue | net sales | cost of | general and administrative | operating income | before income taxes | before tax | net income | net earnings | basic | diluted",
  },
  "@cash": {
    titles: "statement of cash flows | cash flow statement | statement of consolidated cash flows",
    rows: "operating activities | investing activities | financing activities | depreciation and amortization | beginning of | end of | proceeds from | net cash",
  },
};

const FINANCE = `
balance sheet | financial position | financial condition = @balance
income statement | statement of income | statement of operations | statement of earnings | p&l | profit and loss = @income
cash flow | cashflow = @cash
revenue | sales | top line | topline = @income | total revenue | net revenue | net sales | total net sales | revenue | turnover
cogs | cost of goods | cost of sales | cost of revenue = @income | cost of sales | cost of revenue | cost of goods sold | cost of products sold
gross margin | gross profit = @income | gross profit | gross margin | cost of sales | cost of revenue | cost of products
operating margin | operating income | operating profit | ebit = @income | operating income | operating profit | income from operations | operating margin | earnings from operations
net income | net profit | net margin | profit margin | net earnings | bottom line | net loss = @income | net income | net earnings | net loss | profit for the year
ebitda = @income | @cash | ebitda | operating income | depreciation and amortization
adjusted ebitda | adjusted eps | adjusted ebit | adj | non gaap = reconciliation | non-gaap | adjusted
eps | earnings per share = @income | per share | diluted | eps
sg&a | overhead = selling general and administrative | sg&a
r&d | research and development = research and development | r&d | product development | technology and development
d&a | depreciation | amortization | amortisation = @cash | depreciation and amortization | depreciation and amortisation
interest coverage | times interest earned | interest expense = @income | interest expense | finance costs | operating income
tax rate = effective tax rate | effective income tax rate | provision for income taxes | before income taxes | statutory
wages | salaries | staff costs | personnel costs | labor costs = payroll | salaries | wages | compensation and benefits | employee benefits
capex | capital expenditure | capital spending | capital intensive | capital intensity = @cash | capital expenditures | purchases of property | additions to property | capital spending | payments for property
fcf | free cash flow | free cashflow = @cash | free cash flow | operating activities | capital expenditures | purchases of property
cash from operations | cash flow from operations | operating cash flow | operating activities | cash from ops | cfo ratio = @cash | net cash provided by operating activities | net cash from operating activities | cash generated from operations | operating activities
investing activities | financing activities = @cash | investing activities | financing activities
dividend | payout ratio | retention ratio = dividends paid | cash dividends | dividends declared | dividend per share | quarterly dividend
payout ratio | retention ratio | dividends paid | cash dividends = @cash
buyback | buy back | repurchase = share repurchase | repurchased | repurchases of common stock | treasury stock | buy-back
quick ratio | acid test = @balance | total current liabilities | cash and cash equivalents | receivables | inventories
current ratio | working capital | current liabilities | current assets = @balance | total current assets | total current liabilities
liquidity = liquidity and capital resources | cash and cash equivalents
pp&e | ppe | ppne | fixed asset | property plant and equipment = @balance | property plant and equipment | property and equipment net
roa | return on assets | asset turnover | asset ratio | total assets = @balance | total assets
roe | return on equity | book value | equity ratio | debt to equity | shareholders equity | stockholders equity = @balance | total stockholders equity | total shareholders equity | total equity
roa | return on assets | roe | return on equity | roic | return on invested capital | roce = @income | net income
inventory turnover | dio | days inventory | inventory balance | total inventory | year end inventory | cash conversion cycle = @balance | inventories
dpo | days payable | accounts payable | payables = @balance | accounts payable | trade payables
dso | days sales outstanding | accounts receivable | receivables | net ar = @balance | accounts receivable | trade receivables | receivables net
total liabilities | liability ratio | largest liability | leverage | debt ratio = @balance | total liabilities
debt | borrowings | gearing = long-term debt | total debt | borrowings | short-term debt
cash balance | cash position | cash equivalents | cash on hand = @balance | cash and cash equivalents
credit line | credit facility | revolver | revolving credit = revolving credit | credit agreement | credit facility | aggregate commitments
derivative | hedging = notional | derivative instruments | swaps | forward contracts
retirees | pension | retirement benefits = pension | postretirement | benefit payments | defined benefit
stock based compensation | share based compensation | sbc = stock-based compensation | share-based compensation | share-based payment
capital structure = share capital | issuance | preferred stock | shares issued | convertible notes | redemption | capital structure
npl | non performing | nonperforming = non-performing loans | nonperforming loans | non-accrual | nonaccrual
nim | interest margin = net interest margin
capital ratio | capital adequacy | cet1 = tier 1 | common equity tier | risk-weighted assets
aum = assets under management
var = value-at-risk
fx | foreign exchange | currency = foreign currency | constant currency | exchange rates | fx
organic | real growth | like for like = organic | constant currency | comparable | like-for-like
market cap | market capitalization = aggregate market value | market capitalisation
`;

const BUSINESS = `
acquisition | acquire | m&a | merger | takeover = acquisition of | acquired | business combination | purchase price | completed the acquisition | merger | acquisitions and divestitures
spin off | spinoff | divest | disposal | sell off = separation | spin-off | divestiture | discontinued operations | held for sale
restructuring | layoff | job cuts | redundancies = restructuring | severance | workforce reduction | employee termination
legal battle | lawsuit | litigation | legal dispute | legal proceedings | sued = legal proceedings | lawsuit | litigation | plaintiffs | complaint | contingencies
guidance | forecast | outlook | projection = guidance | outlook | we expect | expects | anticipate | we plan
drove | driver | driven | reason | why = primarily due to | driven by | primarily attributable | partially offset | as a result of
geography | geographies | region | geographic = geographic | united states | emea | americas | asia pacific | europe | international
segment | business unit | division | product category | service category | product line = segment | reportable segments | business segment | segment information
industry | line of business | business model | products and services = business overview | item 1 business | we are a | leader in | principal activities | products and services
customers | clients = customers | significant customer | customer concentration | accounted for
competitor | competition | rivals = competition | competitors | compete
cyclical | cyclicality | seasonal | seasonality = cyclical | seasonality | seasonal
headcount | employees | workforce | staff = employees | full-time | human capital | headcount
number of stores | store count | outlets | locations = stores | store count | locations | opened | closed
ceo = chief executive officer
cfo = chief financial officer
coo = chief operating officer
cto = chief technology officer
leadership | management change | executive change | new ceo | board change = appointed | resigned | retired | stepped down | appointment | succeed | effective
executive compensation | executive pay | remuneration | ceo pay = remuneration | summary compensation | total compensation | base salary
nominee | vote | ballot | proposal = votes for | votes against | abstentions | broker non-votes | proposal
agm | shareholder meeting = annual general meeting | annual meeting
auditor | audit firm = independent registered public accounting firm | independent auditor
key agenda | purpose of filing | 8k | 8-k = item 1.01 | item 2.02 | item 5.02 | item 5.07 | item 8.01 | entered into
ticker | stock symbol | securities exchange | stock exchange | listed securities = trading symbol | each exchange on which registered | stock exchange
headquarters | headquartered | head office = principal executive offices | headquarters | registered office
esg | sustainability | carbon | emissions = sustainability | greenhouse gas | emissions | esg | environmental | net zero
product launch | new product = launched | introduced | new products | launch of
patent | intellectual property = patents | intellectual property | trademarks
risks = risk factors | principal risks
retain | retention | churn = retention | churn | attrition
`;

const GENERAL = `
telephone | phone number | phone no | contact number | hotline = tel | phone | telephone | call
fax = fax | facsimile
email | e-mail = email | e-mail | com
website | url | web address | link = www | http | https | website
address = street | avenue | road | suite | p.o. box
author | who wrote | who produced | who prepared | written by = author | prepared by | written by | produced by | university
affiliation | institution = university | institute | department of
dataset | benchmark | corpus = dataset | benchmark | corpus | statistics
hyperparameter | training setup | training details = learning rate | batch size | epochs | implementation details
baseline | outperform | performs best | best performing = baselines | results | outperforms | table
ablation = ablation | w/o | without
limitation | weakness | drawback = limitations | weaknesses | future work
contribution | novelty = contributions | we propose | we introduce
methodology | sample size | surveyed | respondents = methodology | sample size | margin of error | interviews | respondents
conclusion | takeaway | main finding | key finding = conclusion | key findings | summary of findings
funded | funding | sponsor = acknowledgments | acknowledgements | supported by | funded by | grant
define | definition | meaning | stand for = defined as | refers to | means | definition
deadline | due date = deadline | no later than | due by
compulsory | mandatory | obligatory = compulsory | mandatory | required
price | fee | tuition = price | fee | cost
warranty | guarantee = warranty | guarantee
troubleshoot | not working | malfunction = troubleshooting | problem | solution | possible cause
dimensions | how heavy | how large | specs = specifications | dimensions | weight
terminate | cancel = termination | cancellation | notice period
governing law | jurisdiction = governed by | governing law | jurisdiction
`;

export const CONCEPTS = FINANCE + BUSINESS + GENERAL;
