"""What a judge asks for: validate, diff, explain, what-ifs, receipts and rulings."""
