/** "Service Start Date", "Billing Period From", "Leistungszeitraum bis". */
const periodBound = (words: string): RegExp =>
  new RegExp(
    `^(line|item|current)*(service|billing|charge|usage|period|leistungs?|zeitraum)+(date)?(${words})(date)?(utc)?$`,
  );

/**
 * The column titles of billing exports, best first. A "Customer ID" is the billing system's own, and an email
 * address may be the accountant's, so neither is here.
 */
export const TITLES = {
  workspaceId: ['Workspace ID'],
  domain: [
    'Domain',
    /^(customer|client|company|tenant|kunden|firmen)?(primary|default|email|haupt)?(domain(name)?|domane)$/,
    /^(nomde)?domaine(principal|(du)?client)?$/,
  ],
  name: [
    'Customer', // QuickBooks
    'Customer Name',
    'Customer Full Name',
    'Company Name', // ConnectWise
    'Company',
    'Client Name',
    'Client',
    'Account Name',
    'ContactName', // Xero
    'Name',
  ],
  seats: [
    'Seats',
    'Invoiced Seats',
    'Quantity', // Xero, ConnectWise
    'Qty', // QuickBooks' reports
    'ItemQuantity', // QuickBooks' invoice files
    'Total Quantity',
    'Units',
    'Licenses',
    'Licences',
  ],
  product: [
    'Product',
    'Product ID', // ConnectWise
    'Product Name',
    'Product/Service', // QuickBooks' reports
    'Product/Service Full Name',
    'Item(Product/Service)', // QuickBooks' invoice files
    'InventoryItemCode', // Xero
    'Item',
    'SKU',
    // "Item Name", "Plan", "Offer Name", "subscriptions.plan_id"
    /^(line|invoice|item|subscriptions?)?(item|product|plan|service|offer|sku)(name|code)?$/,
    /^(line|invoice|item|subscriptions?)?(product|plan)id$/,
  ],
  type: ['Transaction Type', 'Type', /^(invoice|document|charge)type$/],
  // Any title that ends so is a status. This one helps to find the header.
  status: ['Status'],
  number: [
    'Invoice Number',
    /^(inv|invoice|doc(ument)?|transaction)(no|nr|num|number|id)$|^(invoice|num|refnumber)$/,
    /^(rechnungs|beleg)(nummer|nr)$|^n(o|umero)?(de)?facture$/,
  ],
  date: [
    'Invoice Date',
    /^(inv|invoiced?|issued?|bill(ing|ed)?|transaction|txn|document|posting)(date|on|at|month)(utc)?$/,
    /^date(of)?(invoiced?|issued?)$|^(rechnungs|beleg)datum$|^date(de)?(la)?factur(e|ation)$/,
    /^date(utc)?$|^datum$/,
  ],
  // A subscription's or a contract's own term is no service period: it overlaps every month.
  start: [
    'Period Start',
    periodBound('start|from|begin|beginn|von'),
    /^(start|from)date$|^(date)?from$|^start(datum)?$|^(datede)?debut(de)?(la)?(periode)?$/,
  ],
  end: [
    'Period End',
    periodBound('end|to|through|ende|bis'),
    /^(end|to)date$|^(date)?to$|^end(e|datum)?$|^(datede)?fin(de)?(la)?(periode)?$/,
  ],
  /** One cell for a line's period: a range, a month or a day. */
  period: [
    'Service Period',
    /^(service|billing|usage|charge|invoice)?(period|month)$|^servicedates?$/,
    /^(leistungs|abrechnungs)?(zeitraum|monat)$|^leistungsdatum$|^periode(de(facturation|service))?$|^mois$/,
    periodBound('start|from|end|to'),
  ],
} as const;

export type Field = keyof typeof TITLES;
export const FIELDS = Object.keys(TITLES) as Field[];
