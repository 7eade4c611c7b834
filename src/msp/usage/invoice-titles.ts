/**
 * The column titles of billing exports, best first. A "Customer ID" is the billing system's own, and an email
 * address may be the accountant's, so neither is here.
 */
export const TITLES = {
  workspaceId: ['Workspace ID'],
  domain: ['Domain', 'Customer Domain', 'Primary Domain'],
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
} as const;

export type Field = keyof typeof TITLES;
