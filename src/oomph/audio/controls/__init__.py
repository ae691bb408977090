"""The methods of `Audio` beyond `play`, one base class to a subject.

They check arguments and forward. The rules are in the packages below.
"""
