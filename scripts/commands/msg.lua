return "message"
