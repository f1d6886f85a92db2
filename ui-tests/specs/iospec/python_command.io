@command
def cpf():
    return "1"

Id: $cpf
