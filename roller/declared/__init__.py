"""What hosts write as data: rules, tables, sheets and games. Nothing in it is ever run as Python."""
