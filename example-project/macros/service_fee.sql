CAST(round({{amount}} * {{var.service_fee_rate}}, 2) AS decimal(10,2))
