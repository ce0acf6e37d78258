from: source.events
where: amount > 0
