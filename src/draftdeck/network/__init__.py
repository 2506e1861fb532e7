"""How clients reach the gateway. It needs only the standard library, so both Dify plugins carry it."""
