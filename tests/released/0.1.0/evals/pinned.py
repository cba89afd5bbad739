def answer(request):
    return {"messages": [{"role": "assistant", "content": "I have refunded it."}]}
